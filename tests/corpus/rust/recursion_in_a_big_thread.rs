use std::hint::black_box;
use std::thread::Builder;

fn depth(remaining: u32) -> u32 {
    if remaining == 0 { 0 } else { black_box(depth(remaining - 1)) + 1 }
}

fn main() {
    let solver = Builder::new().name("solver".into()).stack_size(1 << 28);
    println!("{}", solver.spawn(|| depth(2_000_000)).unwrap().join().unwrap());
}
