"""The player has seven guesses, and hears "higher" or "lower" after each."""

from judge import hookimpl


@hookimpl
def judge_play(game):
    highest = int(game.options["highest"])
    secret = game.random.randint(1, highest)
    hint = "start"
    guesses = []
    game.record["guesses"] = guesses
    game.start(highest=highest)
    while len(guesses) < 7:
        guess = game.move(hint=hint)
        if not 1 <= guess <= highest:
            game.forfeit(f"{guess} is out of range")
        guesses.append(guess)
        game.stats["guesses"] = len(guesses)
        if guess == secret:
            return 1
        hint = "higher" if secret > guess else "lower"
    game.loss = "running out of guesses"
    return 0


@hookimpl
def judge_draw_game(options, record):
    return [f"Is it {guess}?" for guess in record["guesses"]]
