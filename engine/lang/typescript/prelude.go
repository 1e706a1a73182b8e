package typescript

// prelude says only how the project's types pass through the standard library,
// React, Vue and Angular. A promise stands for what it resolves to.
const prelude = `
interface Array<T> {
	__element: T
	at(): T; pop(): T; shift(): T
	find(f: (x: T) => any): T; findLast(f: (x: T) => any): T
	filter(f: (x: T) => any): T[]; sort(f: (a: T, b: T) => any): T[]; toSorted(f: (a: T, b: T) => any): T[]
	slice(): T[]; splice(): T[]; concat(): T[]; reverse(): T[]; toReversed(): T[]; values(): T[]; toArray(): T[]
	forEach(f: (x: T) => any): void; some(f: (x: T) => any): void; every(f: (x: T) => any): void; findIndex(f: (x: T) => any): void
	map<U>(f: (x: T) => U): U[]; flatMap<U>(f: (x: T) => U[]): U[]; flat(): T
	reduce<U>(f: (sum: U, x: T) => any, first: U): U
	push(x: T): void; add(x: T): void
	entries(): [number, T][]
	next(): { value: T }
	from<U>(items: U[]): U[]
}
interface Map<K, V> {
	__element: [K, V]
	get(): V; set(key: K, value: V): void
	keys(): K[]; values(): V[]; entries(): [K, V][]
	forEach(f: (value: V, key: K) => any): void
}
interface Object {
	values<T>(o: { [key: string]: T }): T[]
	entries<T>(o: { [key: string]: T }): [string, T][]
	assign<A, B>(a: A, b: B): A & B
	freeze<T>(o: T): T
	create<T>(o: T): T
}
type ReadonlyArray<T> = T[]; type ArrayLike<T> = T[]; type Set<T> = T[]; type ReadonlySet<T> = T[]
type Iterable<T> = T[]; type IterableIterator<T> = T[]; type Iterator<T> = T[]; type Generator<T> = T[]
type AsyncIterable<T> = T[]; type AsyncIterableIterator<T> = T[]; type AsyncGenerator<T> = T[]
type ReadonlyMap<K, V> = Map<K, V>; type WeakMap<K, V> = Map<K, V>
type Record<K, V> = { [key: string]: V }
type WeakRef<T> = { deref(): T }
type Promise<T> = T; type PromiseLike<T> = T; type Awaited<T> = T; type InstanceType<T> = T; type NonNullable<T> = T; type NoInfer<T> = T
type Partial<T> = T; type Required<T> = T; type Readonly<T> = T; type Pick<T> = T; type Omit<T> = T; type Extract<T> = T; type Exclude<T> = T
declare const window: Window
declare function structuredClone<T>(x: T): T

interface Component<P, S> { props: P; state: S; setState(next: ((state: S) => S) | S): void }
interface PureComponent<P, S> extends Component<P, S> {}
type FC<P> = (props: P) => void; type FunctionComponent<P> = FC<P>; type PropsWithChildren<P> = P
interface RefObject<T> { current: T }
type MutableRefObject<T> = RefObject<T>
interface Context<T> {}
declare function createContext<T>(x: T): Context<T>
declare function useContext<T>(context: Context<T>): T
declare function createRef<T>(): RefObject<T>
declare function useRef<T>(x: T): RefObject<T>
declare function useState<T>(first: (() => T) | T): [T, (next: ((x: T) => T) | T) => void]
declare function useMemo<T>(f: () => T): T
declare function useCallback<T>(f: T): T
declare function memo<T>(component: T): T
declare function forwardRef<R, P>(render: (props: P) => void): FC<P>

interface Ref<T> { value: T }
declare function ref<T>(x: T): Ref<T>
declare function shallowRef<T>(x: T): Ref<T>
declare function computed<T>(f: () => T): Ref<T>
declare function reactive<T>(x: T): T
declare function defineProps<T>(): T
declare function inject<T>(token: T): T

interface common {
	abort; addEventListener; append; appendChild; apply; bind; blur; call; cancel; catch; charAt; clear; click; clone; close; closest
	connect; contains; debug; delete; destroy; dispatch; dispatchEvent; emit; end; endsWith; error; exec; fill; finally; focus
	getAttribute; getBoundingClientRect; getItem; getTime; has; hasOwnProperty; includes; indexOf; info; join; json; log; match
	off; on; once; open; parse; pipe; play; postMessage; preventDefault; querySelector; read; reject; remove; removeEventListener
	render; repeat; replace; reset; resolve; restore; run; save; search; select; send; setAttribute; setItem; split; start; startsWith
	status; stop; stopPropagation; stringify; subscribe; substring; test; text; then; toFixed; toJSON; toLowerCase; toString
	toUpperCase; trim; unshift; unsubscribe; update; use; valueOf; warn; write
}
`
