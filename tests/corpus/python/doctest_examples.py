import doctest


def digit_sum(number):
    """
    >>> digit_sum(1234)
    10
    >>> digit_sum(0)
    0
    """
    return sum(map(int, str(number)))


if __name__ == "__main__":
    outcome = doctest.testmod()
    print(outcome.attempted, outcome.failed, digit_sum(int(input()) ** 9))
