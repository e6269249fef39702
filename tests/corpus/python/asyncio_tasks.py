import asyncio


async def double(number):
    await asyncio.sleep(number / 1000)
    return await asyncio.to_thread(lambda: 2 * number)


async def main():
    input()
    tasks = [double(int(token)) for token in input().split()]
    print(await asyncio.wait_for(asyncio.gather(*tasks), timeout=10))


asyncio.run(main())
