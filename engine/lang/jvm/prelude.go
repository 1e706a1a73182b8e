package jvm

import (
	"sync"

	"corbel/engine/lang/nominal"
)

// standardNames are the members and extensions of the standard libraries that code calls most.
var standardNames = sync.OnceValue(func() map[string]bool { return nominal.Identifiers(prelude) })

// prelude serves both languages, so its collections have Kotlin's functions as methods.
const prelude = `
interface Consumer<T> { void accept(T t); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> { boolean test(T t); }
interface Function<T, R> { R apply(T t); }
interface Supplier<T> { T get(); }
interface Callable<T> { T call(); }
interface Provider<T> { T get(); }
class Future<T> { T get(); T join(); T await(); T value; }
class CompletableFuture<T> extends Future<T> {}
class Deferred<T> extends Future<T> {}
class Lazy<T> extends Future<T> {}
class ThreadLocal<T> extends Future<T> {}
class AtomicReference<T> extends Future<T> {}
class WeakReference<T> extends Future<T> {}
class Iterator<T> { T next(); boolean hasNext(); }
class Pair<A, B> { A first; B second; A component1(); B component2(); }
class Optional<T> {
	T get(); T orElse(); T orElseGet(); T orElseThrow(); boolean isPresent();
	void ifPresent(Consumer<T> f); Optional<T> filter(Predicate<T> f); Optional map(Consumer<T> f); Optional flatMap(Consumer<T> f);
}
class Iterable<T> {
	T __element;
	Iterator<T> iterator(); Stream<T> stream(); Stream<T> parallelStream();
	T get(); T remove(); T getFirst(); T getLast(); T peek(); T poll(); T pop(); T removeFirst(); T removeLast(); T getOrNull();
	T first(Predicate<T> f); T firstOrNull(Predicate<T> f); T last(Predicate<T> f); T lastOrNull(Predicate<T> f);
	T single(Predicate<T> f); T singleOrNull(Predicate<T> f); T find(Predicate<T> f); T maxByOrNull(Consumer<T> f); T minByOrNull(Consumer<T> f);
	void forEach(Consumer<T> f); void forEachIndexed(BiConsumer<Integer, T> f); void removeIf(Predicate<T> f);
	boolean any(Predicate<T> f); boolean all(Predicate<T> f); boolean none(Predicate<T> f); int count(Predicate<T> f); int sumOf(Consumer<T> f);
	Iterable<T> filter(Predicate<T> f); Iterable<T> filterNot(Predicate<T> f); Iterable<T> sortedBy(Consumer<T> f); Iterable<T> onEach(Consumer<T> f);
	Iterable<T> sorted(); Iterable<T> distinct(); Iterable<T> reversed(); Iterable<T> take(); Iterable<T> drop(); Iterable<T> subList();
	Iterable<T> toList(); Iterable<T> toSet(); Iterable<T> toMutableList(); Iterable<T> asSequence(); Iterable<T> filterNotNull(); Iterable<T> orEmpty();
	Iterable map(Consumer<T> f); Iterable mapNotNull(Consumer<T> f); Iterable flatMap(Consumer<T> f);
	Map groupBy(Consumer<T> f); Map associateBy(Consumer<T> f); Map associate(Consumer<T> f);
}
class Stream<T> extends Iterable<T> {
	Stream<T> filter(Predicate<T> f); Stream<T> sorted(); Stream<T> distinct(); Stream<T> limit(); Stream<T> skip(); Stream<T> peek(Consumer<T> f);
	Stream map(Consumer<T> f); Stream flatMap(Consumer<T> f); Stream mapToInt(Consumer<T> f); Stream mapToLong(Consumer<T> f);
	Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(); Optional<T> max();
	boolean anyMatch(Predicate<T> f); boolean allMatch(Predicate<T> f); boolean noneMatch(Predicate<T> f);
}
class Flow<T> extends Iterable<T> { void collect(Consumer<T> f); T value; }
class StateFlow<T> extends Flow<T> {}
class MutableStateFlow<T> extends Flow<T> {}
class Collection<T> extends Iterable<T> {}
class List<T> extends Iterable<T> {}
class ArrayList<T> extends Iterable<T> {}
class LinkedList<T> extends Iterable<T> {}
class MutableList<T> extends Iterable<T> {}
class ImmutableList<T> extends Iterable<T> {}
class Set<T> extends Iterable<T> {}
class HashSet<T> extends Iterable<T> {}
class LinkedHashSet<T> extends Iterable<T> {}
class TreeSet<T> extends Iterable<T> {}
class MutableSet<T> extends Iterable<T> {}
class ImmutableSet<T> extends Iterable<T> {}
class Queue<T> extends Iterable<T> {}
class Deque<T> extends Iterable<T> {}
class ArrayDeque<T> extends Iterable<T> {}
class Sequence<T> extends Iterable<T> {}
class Array<T> extends Iterable<T> {}
class Entry<K, V> { K key; V value; K getKey(); V getValue(); K component1(); V component2(); }
class Map<K, V> {
	Entry<K, V> __element;
	V get(); V put(); V remove(); V getOrDefault(); V computeIfAbsent(); V getValue(); V getOrPut();
	Set<K> keys; Set<K> keySet(); Collection<V> values(); Collection<V> values; Set<Entry<K, V>> entrySet(); Set<Entry<K, V>> entries;
	void forEach(BiConsumer<K, V> f);
}
class HashMap<K, V> extends Map<K, V> {}
class LinkedHashMap<K, V> extends Map<K, V> {}
class TreeMap<K, V> extends Map<K, V> {}
class ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends Map<K, V> {}
class MutableMap<K, V> extends Map<K, V> {}
class ImmutableMap<K, V> extends Map<K, V> {}
<T> List<T> listOf(T t) {}
<T> List<T> mutableListOf(T t) {}
<T> List<T> emptyList() {}
<T> Set<T> setOf(T t) {}
<T> Set<T> mutableSetOf(T t) {}
<T> Array<T> arrayOf(T t) {}
<K, V> Map<K, V> mapOf() {}
<K, V> Map<K, V> mutableMapOf() {}
<T> T checkNotNull(T t) {}
<T> T requireNotNull(T t) {}
class Common {
	int equals, hashCode, toString, getClass, clone, compareTo, close, flush, read, write, run, start, build, of, name, ordinal, valueOf,
		add, addAll, set, clear, contains, containsKey, size, length, isEmpty, isNotEmpty, indexOf, append, format, getName, getMessage,
		trim, split, replace, substring, startsWith, endsWith, matches, isBlank, isNullOrEmpty, toInt, toLong, toByteArray, joinToString,
		copy, invoke, plus, minus, to, until, let, also, with, use, takeIf, takeUnless, print, println, error, check, require, repeat;
}
`
