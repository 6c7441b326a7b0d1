/**
 * What the interpreter runs. It needs Python 3.8 and no package. It talks to the task on descriptor 3, a line of JSON
 * each way for each question, and its last question carries the outcome.
 */
export const PROGRAM = String.raw`
import sys
if sys.path[0] == "":
    del sys.path[0]
import datetime, importlib.machinery, importlib.util, inspect, json, logging, math, os, reprlib, signal
import threading, traceback, types

os.set_inheritable(3, False)
answers, questions = open(3, "rb", closefd=False), open(3, "wb", closefd=False)
turn = threading.Lock()

class Skip(BaseException): pass
class Fail(BaseException): pass
class Killed(BaseException): pass
class Unfit(TypeError): pass

ADVICE = [
    ((datetime.date, datetime.time), "Use text, with isoformat()"),
    ((set, frozenset), "Use sorted(value)"),
    ((bytes, bytearray), "Use base64 text"),
    ((int, float), "Use text, with str(value)"),
]

def check(value, subject, path="", enclosing=()):
    def refuse(what, advice):
        place = "has %s at %s" % (what, path) if path else "is " + what
        raise Unfit("%s %s, which can't be stored as JSON. %s." % (subject, place, advice))

    if value is None or isinstance(value, (str, bool)):
        return
    if isinstance(value, int) and abs(value) < 2 ** 53 or isinstance(value, float) and math.isfinite(value):
        return
    if not isinstance(value, (dict, list, tuple)):
        advice = [words for kinds, words in ADVICE if isinstance(value, kinds)]
        advice.append("Use dicts, lists, text, numbers, booleans and None")
        refuse("the %s %s" % (type(value).__name__, reprlib.repr(value)), advice[0])
    if id(value) in enclosing:
        refuse("a circular reference", "Leave out the link back")
    enclosing += (id(value),)
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(value, dict) and not isinstance(key, str):
            refuse("the key " + reprlib.repr(key), "Use text for keys")
        check(member, subject, "%s[%r]" % (path, key), enclosing)

def ask(name, *args):
    with turn:
        questions.write(json.dumps([name, args]).encode() + b"\n")
        questions.flush()
        answer = json.loads(answers.readline())
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return answer.get("value")

def xcom_push(key, value):
    check(value, 'The XCom "%s"' % key)
    ask("xcomPush", key, value)

def xcom_pull(task_ids, dag_id=None, key="return_value", include_prior_dates=False, *, map_indexes=None, default=None):
    if not isinstance(task_ids, str):
        return [xcom_pull(one, dag_id, key, include_prior_dates, map_indexes=map_indexes, default=default) for one in task_ids]
    options = {"dagId": dag_id, "includePriorDates": include_prior_dates, "mapIndex": map_indexes}
    value = ask("xcomPull", task_ids, key, {name: given for name, given in options.items() if given is not None})
    return default if value is None else value

def get_variable(key, *default):
    value = ask("variable", key, bool(default))
    return default[0] if value is None else value

def get_connection(conn_id):
    return types.SimpleNamespace(**ask("connection", conn_id))

def raising(kind):
    def throw(*args):
        raise kind(*args)
    return throw

def context_of(given):
    for name in "logical_date", "data_interval_start", "data_interval_end":
        given[name] = datetime.datetime.fromtimestamp(0, datetime.timezone.utc) + datetime.timedelta(milliseconds=given[name])
    date = given["logical_date"]
    ti = types.SimpleNamespace(xcom_push=xcom_push, xcom_pull=xcom_pull, **given["ti"])
    return dict(
        given, ti=ti, task_instance=ti, dag_run=types.SimpleNamespace(logical_date=date, **given["dag_run"]),
        ds=date.date().isoformat(), ds_nodash=date.strftime("%Y%m%d"),
        ts=date.isoformat(), ts_nodash=date.strftime("%Y%m%dT%H%M%S"),
    )

def load(file, name):
    sys.argv[:] = [file]
    sys.path[:0] = [os.path.dirname(os.path.abspath(file)), os.getcwd()]
    module_name = os.path.splitext(os.path.basename(file))[0]
    if module_name in sys.modules:
        module_name = "millrace_task"
    loader = importlib.machinery.SourceFileLoader(module_name, os.path.abspath(file))
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(module_name, loader.path, loader=loader))
    sys.modules[module_name] = module
    loader.exec_module(module)
    if callable(getattr(module, name, None)):
        return getattr(module, name)
    own = [key for key, value in vars(module).items() if inspect.isfunction(value) and value.__module__ == module_name]
    raise Unfit('%s has no function "%s". It has: %s.' % (file, name, ", ".join(own) or "none"))

def call(request):
    context = context_of(request["context"])
    sys.modules["millrace"] = types.ModuleType("millrace")
    vars(sys.modules["millrace"]).update(
        skip=raising(Skip), fail=raising(Fail), get_variable=get_variable, get_connection=get_connection,
        get_current_context=lambda: context,
    )
    function = load(request["file"], request["name"])
    args, kwargs = request["args"], request["kwargs"]
    parameters = list(inspect.signature(function).parameters.values())
    filled = [one.name for one in parameters[:len(args)] if one.kind == one.POSITIONAL_OR_KEYWORD]
    wanted = [one.name for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
    takes_all = any(one.kind == one.VAR_KEYWORD for one in parameters)
    offered = {name: value for name, value in context.items() if (takes_all or name in wanted) and name not in filled}
    value = function(*args, **{**offered, **kwargs})
    if inspect.iscoroutine(value):
        import asyncio
        value = asyncio.run(value)
    check(value, "The result of %s()" % request["name"])
    return value

def outcome_of(request):
    try:
        return {"state": "success", "value": call(request)}
    except (SystemExit, Killed):
        raise
    except BaseException as error:
        kinds = {kind.__name__ for kind in type(error).__mro__}
        if isinstance(error, Skip) or "AirflowSkipException" in kinds:
            return {"state": "skipped", "message": str(error)}
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith("<"):
            frames = frames.tb_next
        is_own = isinstance(error, Fail) or isinstance(error, Unfit) and not frames
        text = str(error) if is_own else "".join(traceback.format_exception(type(error), error, frames)).rstrip()
        is_final = isinstance(error, Fail) or "AirflowFailException" in kinds
        return {"state": "final" if is_final else "failed", "message": text.replace(os.getcwd() + os.sep, "")}

# A task that is killed gets to run its finally blocks.
signal.signal(signal.SIGTERM, lambda *_: raising(Killed)())
os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
try:
    ask("end", outcome_of(ask("start")))
except Killed:
    sys.exit(143)
`;
