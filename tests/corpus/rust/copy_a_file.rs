use std::{fs, io};

fn main() -> io::Result<()> {
    fs::write("notes.txt", io::read_to_string(io::stdin())?)?;
    fs::create_dir("backup")?;
    println!("{}", fs::copy("notes.txt", "backup/notes.txt")?);
    for entry in fs::read_dir("backup")? {
        println!("{:?}", entry?.path());
    }
    fs::remove_dir_all("backup")
}
