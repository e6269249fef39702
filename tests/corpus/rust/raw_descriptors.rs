use std::fs::{self, File};
use std::io::Write;
use std::os::unix::io::FromRawFd;

fn main() {
    let text = fs::read_to_string("/dev/stdin").unwrap();
    let numbers = text.split_whitespace().filter_map(|word| word.parse::<u128>().ok());
    let mut output = unsafe { File::from_raw_fd(1) };
    writeln!(output, "{}", numbers.map(|number| number.pow(3)).product::<u128>()).unwrap();
}
