def is_palindrome(word: str) -> str:
    return "YES" if word == word[::-1] else "NO"
