"""Times the recogniser of any source tree. Each line in is a picture's path, and each line out is JSON.

It is run as a script with that tree on PYTHONPATH, so it uses only what the first release had.
"""

import json
import sys
import time

import cv2
import numpy as np

from faro_table.vision.recognizer import Recognizer

LONGEST_SIDE = 1024


def main() -> None:
    cv2.setNumThreads(1)
    recognizer = Recognizer()
    for line in sys.stdin:
        picture = np.asarray(cv2.imread(json.loads(line)), np.uint8)
        if (scale := LONGEST_SIDE / max(picture.shape)) < 1:
            picture = np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        last_place = recognizer.read(np.roll(picture, 2, axis=1)).where
        results = []
        for hint in (None, last_place):
            start = time.process_time()
            reading = recognizer.read(picture, hint)
            ms = 1000 * (time.process_time() - start)
            results.append((str(getattr(reading, "answer", reading.card) or ""), ms))
        sys.stdout.write(json.dumps(results) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
