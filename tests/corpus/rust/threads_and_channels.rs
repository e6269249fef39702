use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

fn main() {
    let started = Instant::now();
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for number in 1..=4u64 {
            let sender = sender.clone();
            scope.spawn(move || {
                thread::sleep(Duration::from_millis(number));
                sender.send(number * number).unwrap();
            });
        }
    });
    println!("{}", receiver.try_iter().sum::<u64>());
    println!("{} {}", started.elapsed().as_millis() >= 4, thread::available_parallelism().is_ok());
}
