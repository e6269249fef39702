use std::collections::{BinaryHeap, HashMap};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut counts = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word).or_insert(0) += 1;
    }
    let mut heap: BinaryHeap<_> = counts.into_iter().map(|(word, count)| (count, word)).collect();
    println!("{:?} {:?} {:?}", heap.pop(), heap.pop(), heap.pop());
}
