package php

import (
	"strings"
	"sync"

	"corbel/engine/lang"
)

// isBuiltIn reports whether a class, in lower case, comes with PHP or a bundled extension.
func isBuiltIn(name string) bool {
	if namespace, _, qualified := strings.Cut(name, `\`); qualified {
		return builtIn()[namespace+`\`]
	}
	return builtIn()[name]
}

var builtIn = sync.OnceValue(func() map[string]bool { return lang.Words(strings.ToLower(builtInNames)) })

const builtInNames = `BcMath\ Dba\ Dom\ FFI\ FTP\ LDAP\ Odbc\ Pcntl\ Pdo\ PgSql\ Random\ Soap\
AllowDynamicProperties AppendIterator ArgumentCountError ArithmeticError ArrayAccess ArrayIterator ArrayObject AssertionError Attribute
BackedEnum BadFunctionCallException BadMethodCallException CURLFile CURLStringFile CachingIterator CallbackFilterIterator
ClosedGeneratorException Closure Collator CompileError Countable CurlHandle CurlMultiHandle CurlShareHandle DOMAttr DOMCdataSection
DOMCharacterData DOMComment DOMDocument DOMDocumentFragment DOMDocumentType DOMElement DOMException DOMImplementation DOMNamedNodeMap DOMNode
DOMNodeList DOMText DOMXPath DateError DateException DateInterval DateInvalidTimeZoneException DateMalformedStringException DatePeriod
DateTime DateTimeImmutable DateTimeInterface DateTimeZone DeflateContext Deprecated Directory DirectoryIterator DivisionByZeroError
DomainException EmptyIterator Error ErrorException Exception FFI Fiber FiberError FilesystemIterator FilterIterator GMP GdImage Generator
GlobIterator HashContext InfiniteIterator InflateContext IntlCalendar IntlChar IntlDateFormatter IntlException IntlTimeZone
InvalidArgumentException Iterator IteratorAggregate IteratorIterator JsonException JsonSerializable LengthException LibXMLError
LimitIterator Locale LogicException MessageFormatter MultipleIterator NoRewindIterator Normalizer NumberFormatter OpenSSLAsymmetricKey
OpenSSLCertificate OutOfBoundsException OutOfRangeException OuterIterator OverflowException Override PDO PDOException PDORow PDOStatement
ParentIterator ParseError Phar PharData PharException PharFileInfo PhpToken RangeException RecursiveArrayIterator RecursiveCachingIterator
RecursiveCallbackFilterIterator RecursiveDirectoryIterator RecursiveFilterIterator RecursiveIterator RecursiveIteratorIterator
RecursiveRegexIterator RecursiveTreeIterator Reflection ReflectionAttribute ReflectionClass ReflectionClassConstant ReflectionEnum
ReflectionEnumBackedCase ReflectionEnumUnitCase ReflectionException ReflectionExtension ReflectionFunction ReflectionFunctionAbstract
ReflectionGenerator ReflectionIntersectionType ReflectionMethod ReflectionNamedType ReflectionObject ReflectionParameter ReflectionProperty
ReflectionReference ReflectionType ReflectionUnionType Reflector RegexIterator ResourceBundle ReturnTypeWillChange RuntimeException SQLite3
SQLite3Result SQLite3Stmt SeekableIterator SensitiveParameter SensitiveParameterValue Serializable SessionHandler SessionHandlerInterface
SessionIdInterface SessionUpdateTimestampHandlerInterface SimpleXMLElement SimpleXMLIterator SoapClient SoapFault SoapServer Socket
SodiumException SplDoublyLinkedList SplFileInfo SplFileObject SplFixedArray SplHeap SplMaxHeap SplMinHeap SplObjectStorage SplObserver
SplPriorityQueue SplQueue SplStack SplSubject SplTempFileObject Stringable Throwable Transliterator Traversable TypeError UnderflowException
UnexpectedValueException UnhandledMatchError UnitEnum ValueError WeakMap WeakReference XMLParser XMLReader XMLWriter XSLTProcessor ZipArchive
__PHP_Incomplete_Class finfo mysqli mysqli_result mysqli_sql_exception mysqli_stmt php_user_filter stdClass`
