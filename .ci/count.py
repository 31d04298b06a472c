"""Usage: count.py EVENTS [passed|failed|skipped]...

Prints the totals of the test cases in Bazel's build event file, and of the further outcomes given.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def outcomes(result: dict[str, Any]) -> Iterator[str]:
    """Those of one run of a test program. One that fails always counts as a failure."""
    found = [
        outcome(case)
        for output in result.get("testActionOutput", [])
        if output["name"] == "test.xml"
        for case in ElementTree.parse(unquote(urlparse(output["uri"]).path)).iter("testcase")
    ]
    yield from found
    if result["status"] != "PASSED" and "failed" not in found:
        yield "failed"


def main() -> int:
    counts = Counter(sys.argv[2:])
    for line in Path(sys.argv[1]).read_text().splitlines():
        event = json.loads(line)
        if "testResult" in event:
            counts.update(outcomes(event["testResult"]))
        elif "targetCompleted" in event["id"] and not event.get("completed", {}).get("success"):
            counts["failed"] += 1
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
