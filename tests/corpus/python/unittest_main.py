import unittest
from unittest import mock


def read_double():
    return 2 * int(input())


class ReadDoubleTest(unittest.TestCase):
    def test_with_a_mock(self):
        with mock.patch("builtins.input", return_value="21"):
            self.assertEqual(read_double(), 42)

    def test_with_real_input(self):
        print(read_double())


if __name__ == "__main__":
    unittest.main()
