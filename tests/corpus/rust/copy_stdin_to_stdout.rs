use std::io::{self, Write};

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    let copied = io::copy(&mut io::stdin().lock(), &mut output)?;
    writeln!(output, "{copied} bytes")?;
    output.flush()
}
