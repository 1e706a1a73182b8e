package csharp

import (
	"sync"

	"corbel/engine/lang/nominal"
)

// standardNames are the members and extensions of .NET that code calls most.
var standardNames = sync.OnceValue(func() map[string]bool { return nominal.Identifiers(prelude) })

// prelude has LINQ's operators as members of its collections.
const prelude = `
class Task<T> { T Result; Task<T> ConfigureAwait(); Task<T> AsTask(); Task<T> WaitAsync(); Task<T> GetAwaiter(); T GetResult(); }
class ValueTask<T> : Task<T> {}
class Lazy<T> { T Value; T CurrentValue; }
class IOptions<T> : Lazy<T> {}
class IOptionsSnapshot<T> : Lazy<T> {}
class IOptionsMonitor<T> : Lazy<T> {}
class AsyncLocal<T> : Lazy<T> {}
class ThreadLocal<T> : Lazy<T> {}
class IEnumerator<T> { T Current; bool MoveNext(); }
class KeyValuePair<K, V> { K Key; V Value; K Item1; V Item2; }
class IGrouping<K, T> : IEnumerable<T> { K Key; }
class IEnumerable<T> {
	T __element;
	IEnumerator<T> GetEnumerator();
	T First(Action<T> f); T FirstOrDefault(Action<T> f); T Last(Action<T> f); T LastOrDefault(Action<T> f); T Single(Action<T> f);
	T SingleOrDefault(Action<T> f); T Find(Action<T> f); T MinBy(Action<T> f); T MaxBy(Action<T> f); T ElementAt(); T Peek(); T Pop(); T Dequeue();
	bool Any(Action<T> f); bool All(Action<T> f); int Count(Action<T> f); int Sum(Action<T> f); int Min(Action<T> f); int Max(Action<T> f);
	void ForEach(Action<T> f); int RemoveAll(Action<T> f); int FindIndex(Action<T> f); bool TryDequeue(T t);
	IEnumerable<T> Where(Action<T> f); IEnumerable<T> OrderBy(Action<T> f); IEnumerable<T> OrderByDescending(Action<T> f);
	IEnumerable<T> ThenBy(Action<T> f); IEnumerable<T> ThenByDescending(Action<T> f); IEnumerable<T> DistinctBy(Action<T> f); IEnumerable<T> Include(Action<T> f);
	IEnumerable<T> Distinct(); IEnumerable<T> Take(); IEnumerable<T> Skip(); IEnumerable<T> Concat(); IEnumerable<T> Except(); IEnumerable<T> Reverse();
	IEnumerable<T> ToList(); IEnumerable<T> ToArray(); IEnumerable<T> ToHashSet(); IEnumerable<T> AsEnumerable(); IEnumerable<T> AsQueryable(); IEnumerable<T> AsNoTracking();
	IEnumerable<R> Select<R>(Func<T, R> f); IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> f); IEnumerable<R> OfType<R>(); IEnumerable<R> Cast<R>();
	IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> f); object ToDictionary(Action<T> key, Action<T> value);
	Task<IEnumerable<T>> ToListAsync(); Task<IEnumerable<T>> ToArrayAsync(); Task<bool> AnyAsync(Action<T> f);
	Task<T> FirstAsync(Action<T> f); Task<T> FirstOrDefaultAsync(Action<T> f); Task<T> SingleAsync(Action<T> f); Task<T> SingleOrDefaultAsync(Action<T> f);
}
class Array<T> : IEnumerable<T> {}
class IAsyncEnumerable<T> : IEnumerable<T> {}
class IOrderedEnumerable<T> : IEnumerable<T> {}
class IQueryable<T> : IEnumerable<T> {}
class DbSet<T> : IEnumerable<T> {}
class ICollection<T> : IEnumerable<T> {}
class IReadOnlyCollection<T> : IEnumerable<T> {}
class Collection<T> : IEnumerable<T> {}
class ObservableCollection<T> : IEnumerable<T> {}
class IList<T> : IEnumerable<T> {}
class IReadOnlyList<T> : IEnumerable<T> {}
class List<T> : IEnumerable<T> {}
class ImmutableArray<T> : IEnumerable<T> {}
class ImmutableList<T> : IEnumerable<T> {}
class ISet<T> : IEnumerable<T> {}
class HashSet<T> : IEnumerable<T> {}
class Queue<T> : IEnumerable<T> {}
class ConcurrentQueue<T> : IEnumerable<T> {}
class Stack<T> : IEnumerable<T> {}
class Span<T> : IEnumerable<T> {}
class ReadOnlySpan<T> : IEnumerable<T> {}
class IDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
	V this[K key] { get; }
	IEnumerable<K> Keys; IEnumerable<V> Values;
	bool TryGetValue(K key, V value); bool TryRemove(K key, V value); V GetOrAdd(); V GetValueOrDefault();
}
class IReadOnlyDictionary<K, V> : IDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> {}
class ImmutableDictionary<K, V> : IDictionary<K, V> {}
class IServiceProvider { T GetService<T>(); T GetRequiredService<T>(); }
class Common {
	int Equals, GetHashCode, ToString, GetType, CompareTo, Clone, Dispose, DisposeAsync, Close, Flush, Read, ReadAsync, Write, WriteAsync, WriteLine,
		Add, AddRange, TryAdd, Insert, Remove, RemoveAt, Clear, Contains, ContainsKey, CopyTo, IndexOf, Sort, Append, Invoke, Parse, TryParse,
		Format, Join, Trim, TrimStart, TrimEnd, Split, Replace, Substring, StartsWith, EndsWith, IsNullOrEmpty, IsNullOrWhiteSpace, Run, Start, Wait;
}
`
