#!/usr/bin/env pypy3
import asyncio
from concurrent.futures import ThreadPoolExecutor


async def main():
    input()
    loop = asyncio.get_running_loop()
    with ThreadPoolExecutor() as pool:
        cubes = [loop.run_in_executor(pool, pow, int(token), 3) for token in input().split()]
        print(await asyncio.gather(*cubes))


asyncio.run(main())
