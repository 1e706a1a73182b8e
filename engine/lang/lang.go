// Package lang defines what the index needs from a programming language.
//
// A language works in two steps. Extract reads one file and depends on nothing
// else, so that its result can be cached by content. A Resolver then ties each
// import to a file, looking at the rest of the repository through a Tree.
package lang

// Language reads the files of one language, or of several that import one another.
type Language interface {
	// Name identifies the language in cache keys, such as "go".
	Name() string

	// Extensions lists the file extensions that Extract reads, with their dots.
	Extensions() []string

	// Extract returns the facts of one file. src is valid UTF-8 with "\n" line
	// ends and no byte order mark. The result may depend on ext, one of
	// Extensions, and on src alone. A file with syntax errors gives what could
	// be read, with Facts.Gap set; an error means that nothing could. Extract is
	// called from several goroutines at once.
	Extract(ext, src string) (*Facts, error)

	// NewResolver returns a resolver for tree. It is used from one goroutine and
	// may remember whatever it learns: the index makes a new one when a path
	// appears or goes, or when something that it asked tree for changes.
	NewResolver(tree Tree) Resolver
}

// Resolver ties imports to their targets as the language's compiler would.
type Resolver interface {
	// Resolve returns one Resolution for each of facts.Imports, in order.
	Resolve(path string, facts *Facts) []Resolution

	// Packages lists the units that the repository's manifests declare, sorted by Dir.
	Packages() []Package

	// Problems lists the manifests met so far that could not be used, sorted by Path.
	Problems() []Problem
}

// Tree is a resolver's view of the repository. Paths are relative to its root
// and separated by "/"; the root is ".".
type Tree interface {
	// Paths lists every file, sorted. The caller must not change the slice.
	Paths() []string

	// IsFile reports whether path is one of Paths.
	IsFile(path string) bool

	// IsDir reports whether some file lies under path.
	IsDir(path string) bool

	// Read returns the text of a file, decoded as for Extract.
	Read(path string) (string, error)

	// Facts returns what was extracted from a file, or nil if no language read
	// it. A resolver may rely on Package and Declared, on the imports apart from their
	// lines and from mentions that are not supertypes, and on each symbol's Name, Kind,
	// Parent, Receiver, Exported and Forward.
	Facts(path string) *Facts
}

// Status says where an import leads.
type Status uint8

// The places that an import can lead to.
const (
	// Unresolved imports look like the project's own but match no file, or match several.
	// With a Target, that file is a guess: it gives guessed calls and no dependency.
	Unresolved Status = iota
	// ToFile imports lead to the file in Target.
	ToFile
	// ToDir imports lead to the package whose folder is Target, as in Go.
	ToDir
	// Standard imports name the module Target of the standard library or the system.
	Standard
	// External imports name Target, a third party's package.
	External
	// Nowhere is for an import that rightly has no target, such as a namespace.
	Nowhere
)

// Resolution is the outcome of resolving one import.
type Resolution struct {
	Status Status
	Target string
	// Symbol is what the import stands for inside Target, where only the resolver
	// can tell: a dotted name such as "Outer.Inner", or Whole. If it is empty, each
	// Binding's Name says.
	Symbol string
	// Reason says why an import is Unresolved, in a few words.
	Reason string
	// Sought is set where an import is Unresolved because there is no file at the
	// place that it names. It is that path, which may lack its extension.
	Sought string
}

// Whole is the Resolution.Symbol of an import that stands for its target itself.
const Whole = "."

// Internal reports whether the import leads to something in the repository.
func (r Resolution) Internal() bool { return r.Status == ToFile || r.Status == ToDir }
