/** The API accepts JSON nested 64 deep, and the report that wraps a result uses some of those levels. */
const MAX_LEVELS = 50;

export const FILES = {
  harness: "consort_harness.py",
  script: "script.py",
  argument: "argument.json",
  outcome: "outcome.json",
} as const;

/**
 * The Python program that calls a script's `main`, as a string so that it is bundled. It writes its outcome to a file,
 * leaving stdout to the script. It creates that file first, to show that Python started.
 */
export const HARNESS_SOURCE = `import datetime, decimal, importlib.util, inspect, json, math, os, sys, traceback
from collections.abc import Mapping

FOLDER = os.path.dirname(os.path.abspath(__file__)) + os.sep


class Fault(Exception):
    pass


def unfit(path, what):
    return Fault("%s is %s, which JSON can't hold" % (path, what))


def key_of(key, path):
    key = plain(key, "A key of " + path, 0)
    if isinstance(key, (list, dict)):
        raise unfit("A key of " + path, "a collection")
    if isinstance(key, float) and key.is_integer():
        key = int(key)
    return key if isinstance(key, str) else json.dumps(key)


def plain(value, path, level):
    if level > ${MAX_LEVELS}:
        raise Fault("The result is nested more than ${MAX_LEVELS} levels deep")
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        if abs(value) > 2 ** 53:
            raise unfit(path, "an integer beyond 2**53")
        return value
    if isinstance(value, (float, decimal.Decimal)):
        if not math.isfinite(value):
            raise unfit(path, json.dumps(float(value)))
        return float(value)
    if isinstance(value, (datetime.date, datetime.time)):
        if value != value:
            raise unfit(path, "NaT")
        return value.isoformat()
    if isinstance(value, Mapping):
        pairs = ((key_of(key, path), item) for key, item in value.items())
        return {key: plain(item, path + "." + key, level + 1) for key, item in pairs}
    if isinstance(value, (list, tuple, range)):
        return [plain(item, "%s[%d]" % (path, index), level + 1) for index, item in enumerate(value)]
    # A pandas DataFrame; then numpy's arrays and scalars, and a pandas Series. Neither library need be there.
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        return plain(value.to_dict("records"), path, level)
    if hasattr(value, "tolist"):
        listed = value.tolist()
        if type(listed) is not type(value):
            return plain(listed, path, level)
    raise unfit(path, "of type " + type(value).__name__)


def call():
    with open(FOLDER + "${FILES.argument}", encoding="utf-8") as file:
        argument = json.load(file)
    spec = importlib.util.spec_from_file_location("script", FOLDER + "${FILES.script}")
    script = sys.modules["script"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    if not callable(getattr(script, "main", None)):
        raise Fault("The script must define a function named main")
    result = script.main(argument)
    if inspect.iscoroutine(result):
        import asyncio

        result = asyncio.run(result)
    if result is None:
        raise Fault("main returned nothing; end it with a return statement")
    return plain(result, "result", 0)


def describe(error):
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != FOLDER + "${FILES.script}":
        frame = frame.tb_next
    own = [entry.lineno for entry in traceback.extract_tb(frame) if entry.filename == FOLDER + "${FILES.script}"]
    trace = "".join(traceback.format_exception(type(error), error, frame)).replace(FOLDER, "")
    if not own:
        return {"fault": trace.strip(), "trace": ""}
    summary = "".join(traceback.format_exception_only(type(error), error)).replace(FOLDER, "").strip()
    return {"fault": "%s (line %d)" % (summary[:2000], own[-1]), "trace": trace}


def run():
    open(FOLDER + "${FILES.outcome}", "w").close()
    try:
        outcome = {"value": call()}
    except Fault as fault:
        outcome = {"fault": str(fault), "trace": ""}
    except BaseException as error:
        outcome = describe(error)
    with open(FOLDER + "${FILES.outcome}.part", "w") as file:
        json.dump(outcome, file, separators=(",", ":"))
    os.replace(file.name, FOLDER + "${FILES.outcome}")


if __name__ == "__main__":
    run()
`;
