"""The cost of a case of 100,000 calls, beside the same calls made directly. Usage: calls.py"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import JUDGE, Row, report

LRU = Path(__file__).resolve().parent.parent / "examples/lru"
CALLS = 100_000
CASES = 10
ROUNDS = 5
ALLOWED_FACTOR = 2
ALLOWED_SECONDS = 0.3
GROUPS = f"""\
groups:
  small: {{generate: [{{with: mixed, length: 1}}]}}
  large: {{generate: [{{with: mixed, length: {CALLS}, count: {CASES}}}]}}
solutions: {{dictionary: reference}}
"""
# Each reads the capacity and then a key and a value for each call, with -1 for a get. It times the calls alone.
PYTHON_MAIN = """
import sys, time
capacity, *numbers = map(int, sys.stdin.read().split())
calls = list(zip(numbers[::2], numbers[1::2]))
started = time.perf_counter()
cache = LRUCache(capacity)
answers = [cache.get(key) if value < 0 else cache.put(key, value) for key, value in calls]
print(time.perf_counter() - started)
"""
CPP_MAIN = """
#include <chrono>
#include <iostream>
#include <vector>
int main() {
    std::vector<int> numbers, answers;
    for (int number; std::cin >> number;) numbers.push_back(number);
    auto started = std::chrono::steady_clock::now();
    LRUCache cache(numbers[0]);
    for (std::size_t at = 1; at < numbers.size(); at += 2) {
        if (numbers[at + 1] < 0) answers.push_back(cache.get(numbers[at]));
        else cache.put(numbers[at], numbers[at + 1]);
    }
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}
"""
JAVA_MAIN = """
class Direct {
    public static void main(String[] args) {
        int[] numbers = new java.util.Scanner(System.in).tokens().mapToInt(Integer::parseInt).toArray();
        int[] answers = new int[numbers.length];
        long started = System.nanoTime();
        LRUCache cache = new LRUCache(numbers[0]);
        for (int at = 1; at < numbers.length; at += 2) {
            if (numbers[at + 1] < 0) answers[at] = cache.get(numbers[at]);
            else cache.put(numbers[at], numbers[at + 1]);
        }
        System.out.println((System.nanoTime() - started) / 1e9);
    }
}
"""
DIRECT = {
    "dictionary.py": (PYTHON_MAIN, "true", f"{sys.executable} dictionary.py"),
    "linked.cpp": (CPP_MAIN, "g++ -O2 linked.cpp", "./a.out"),
    "Linked.java": (JAVA_MAIN, "javac Linked.java", "java Direct"),
}


def direct_input() -> str:
    """Calls like those of the problem's generator, at its middle capacity."""
    chance = random.Random(0)
    capacity = CALLS // 16
    calls = [(chance.randint(1, 2 * capacity), chance.choice([-1, chance.randint(0, 999)])) for _ in range(CALLS)]
    return f"{capacity}\n" + "".join(f"{key} {value}\n" for key, value in calls)


def seconds_to_judge(solution: str, *groups: str) -> float:
    flags = [word for group in groups for word in ("--group", group)]
    started = time.perf_counter()
    command = [JUDGE, "run", "./lru", f"lru/solutions/{solution}", "--jobs", "1", *flags]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def measure(solution: str) -> Row:
    main, compile_command, run_command = DIRECT[solution]
    Path(solution).write_text(Path("lru/solutions", solution).read_text() + main)
    subprocess.run(compile_command, shell=True, check=True)
    seconds_to_judge(solution)  # to warm the cache
    direct_times = []
    case_times = []
    for _ in range(ROUNDS):
        done = subprocess.run(run_command, shell=True, input=direct_input(), capture_output=True, text=True, check=True)
        direct_times.append(float(done.stdout))
        case_times.append((seconds_to_judge(solution) - seconds_to_judge(solution, "small")) / CASES)
    direct = statistics.median(direct_times)
    case = statistics.median(case_times)
    allowed = ALLOWED_FACTOR * direct + ALLOWED_SECONDS
    return Row(solution, f"{case:.3f} s, against {direct:.3f} s directly", f"{allowed:.3f} s", case <= allowed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        shutil.copytree(LRU, "lru")
        Path("lru/problem.yaml").write_text((LRU / "problem.yaml").read_text().partition("groups:")[0] + GROUPS)
        report([measure(solution) for solution in DIRECT])
