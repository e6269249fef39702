use std::panic;

struct Report(Vec<String>);

impl Drop for Report {
    fn drop(&mut self) {
        println!("{}", self.0.join(", "));
    }
}

fn main() {
    let mut report = Report(Vec::new());
    for word in ["12", "twelve"] {
        let outcome = panic::catch_unwind(|| word.parse::<i32>().unwrap());
        report.0.push(format!("{:?}", outcome.ok()));
    }
}
