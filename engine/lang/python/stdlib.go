package python

import (
	"strings"
	"sync"

	"corbel/engine/lang"
)

// standing says how firmly the standard library holds a top-level name.
type standing uint8

const (
	notStandard standing = iota
	// versioned modules exist only in some releases, so a project may use the name for its own.
	versioned
	// standard modules give way only to a file beside the running script.
	standard
	// preloaded modules are built in or loaded before any script runs.
	preloaded
)

var standardLibrary = sync.OnceValue(func() map[string]standing {
	modules := map[string]standing{}
	for rank, names := range []string{versioned: versionedModules, standard: standardModules, preloaded: preloadedModules} {
		for name := range strings.FieldsSeq(names) {
			modules[name] = standing(rank)
		}
	}
	return modules
})

// StandardModules lists the top-level names of the standard library, of any release.
func StandardModules() []string {
	return strings.Fields(preloadedModules + versionedModules + standardModules)
}

const preloadedModules = `__main__ abc atexit builtins codecs encodings errno faulthandler gc io itertools marshal os posix pwd site stat sys time`

const versionedModules = `
	aifc annotationlib asynchat asyncore audioop binhex cgi cgitb chunk compression crypt distutils formatter imghdr imp
	lib2to3 mailcap msilib nis nntplib ossaudiodev parser pipes profiling smtpd sndhdr spwd sunau symbol telnetlib uu xdrlib`

const standardModules = `
	__future__ _abc _ast _asyncio _codecs _collections _collections_abc _csv _ctypes _datetime _decimal _functools _hashlib
	_heapq _imp _io _json _locale _operator _pickle _random _signal _socket _sqlite3 _sre _ssl _string _struct _thread
	_tkinter _typeshed _warnings _weakref _weakrefset _winapi antigravity argparse array ast asyncio base64 bdb binascii
	bisect bz2 cProfile calendar cmath cmd code codeop collections colorsys compileall concurrent configparser contextlib
	contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest email ensurepip enum
	fcntl filecmp fileinput fnmatch fractions ftplib functools genericpath getopt getpass gettext glob graphlib grp gzip
	hashlib heapq hmac html http idlelib imaplib importlib inspect ipaddress json keyword linecache locale logging lzma
	mailbox math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers opcode operator
	optparse pathlib pdb pickle pickletools pkgutil platform plistlib poplib posixpath pprint profile pstats pty py_compile
	pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select
	selectors shelve shlex shutil signal smtplib socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl
	statistics string stringprep struct subprocess symtable sysconfig syslog tabnanny tarfile tempfile termios textwrap this
	threading timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing
	unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile
	zipimport zlib zoneinfo`

// Builtins has the names that need no import, apart from those with underscores.
const Builtins = `
	abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright credits delattr dict dir
	divmod enumerate eval exec exit filter float format frozendict frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals
	map max memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip
	Ellipsis NotImplemented BaseException BaseExceptionGroup Exception ExceptionGroup GeneratorExit KeyboardInterrupt StopAsyncIteration StopIteration SystemExit Warning
	ArithmeticError AssertionError AttributeError BlockingIOError BrokenPipeError BufferError ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
	ConnectionResetError EOFError EnvironmentError FileExistsError FileNotFoundError FloatingPointError IOError ImportError IndentationError IndexError InterruptedError
	IsADirectoryError KeyError LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError OverflowError PermissionError
	ProcessLookupError PythonFinalizationError RecursionError ReferenceError RuntimeError SyntaxError SystemError TabError TimeoutError TypeError UnboundLocalError
	UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError ValueError WindowsError ZeroDivisionError BytesWarning DeprecationWarning EncodingWarning
	FutureWarning ImportWarning PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning UserWarning`

var builtins = sync.OnceValue(func() map[string]bool { return lang.Words(Builtins) })
