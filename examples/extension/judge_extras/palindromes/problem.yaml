judge: 1
name: palindromes
title: Does it read the same backwards?
signature: {function: is_palindrome, arguments: {word: str}, returns: str}
checker: any_case
groups:
  examples:
    public: true
    cases:
      - {word: level, answer: yes}
      - {word: lever, answer: no}
