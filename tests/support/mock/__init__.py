"""A model server for the real agent CLIs. It speaks their four APIs, does as it is told, and keeps what it received.

By default it answers "Mock reply N." A prompt can script its turn with the verbs in script.py:

    Tidy up. [run: touch tidied] [reply: All tidy.]

Where the prompt should read naturally, as in a screenshot, give the script in advance:

    model.on("Tidy up", Reply(tool=Shell("touch tidied")), Reply("All tidy.", usage=Usage(input=900, output=40)))
"""

from support.mock.messages import Reply, Request, Shell, Tool, Usage
from support.mock.server import MockModel

__all__ = ["MockModel", "Reply", "Request", "Shell", "Tool", "Usage"]
