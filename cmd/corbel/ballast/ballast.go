// Package ballast makes the garbage collector run less often while the heap is small.
//
// go-enry builds 5 MB of tables as the program starts, and collecting meanwhile
// would slow every command. That is before main could change the
// collector's settings. This package imports nothing and its path sorts before
// go-enry's, so Go initialises it first.
package ballast

// Weight counts as live heap. It is never touched, so it takes no memory itself.
var Weight = make([]byte, size)

// size is a variable so that the compiler leaves the allocation to the heap.
var size = 32 << 20
