import inspect
import traceback


def ratio(top, bottom=0):
    return top / bottom


print(inspect.getsource(ratio), inspect.signature(ratio))
try:
    ratio(int(input()))
except ZeroDivisionError as error:
    for frame in traceback.extract_tb(error.__traceback__):
        print(frame.name, frame.lineno, frame.line)
