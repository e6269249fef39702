import logging
import sys

handlers = [logging.StreamHandler(sys.stdout), logging.FileHandler("run.log")]
logging.basicConfig(
    level=logging.INFO, format="%(levelname)s %(name)s %(module)s:%(lineno)d %(message)s", handlers=handlers
)
logger = logging.getLogger(__name__)
logger.info("count is %s", input())
logger.debug("hidden")
with open("run.log") as log:
    print(len(log.read()))
