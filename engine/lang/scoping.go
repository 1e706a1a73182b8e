package lang

// Scoping holds a language's rules for finding what a name stands for. A name
// that is not local is looked for in the modules around it, at the top of its
// file, among its file's imports, in its namespace, in the Ambient files, in the
// prelude, and last among what is Provided or Global.
type Scoping struct {
	// Namespace returns a key that is equal for files that see one another's
	// top-level symbols without an import, and in which a type or module of the
	// same qualified name is the same one. It is nil if each file stands alone.
	Namespace func(path string, facts *Facts) string
	// FilePrivate says that only Exported top-level symbols are seen from other files.
	FilePrivate bool
	// ImplicitSelf says that a bare name can be a member of a type around it.
	ImplicitSelf bool
	// MethodsApart says that a field and a method can share a name, and a call means the method.
	MethodsApart bool
	// ImportsAreMembers says that whatever a file imports can be imported from it,
	// not only what has the flag Reexport.
	ImportsAreMembers bool
	// WildcardsTakeExported says that "*" imports only those of a file's own symbols that are Exported.
	WildcardsTakeExported bool
	// Structural says that a type implements an interface by having its methods.
	// Methods match by name, and by the shape given to [Builder.Func].
	Structural bool
	// CallsDown says that a type can call a method of its own that only its subtypes declare, as a mixin does.
	CallsDown bool
	// Includes says that an import is textual, as in C. A file sees what it and all that
	// it includes list in Facts.Declared, and a Forward symbol there stands for its
	// definition in any file. Facts.Exports holds using declarations, with As "*" for a directive.
	Includes bool
	// Global reports whether every file sees a symbol without importing it. Global
	// types of one name are one type. It is nil if there are none.
	Global func(path string, facts *Facts, id SymbolID) bool
	// Ambient returns the files, nearest first, whose exports a file sees under a name
	// without importing them. It is nil if there are never any.
	Ambient func(path, name string) []string
	// Provided reports whether a framework lets the file from use the exports of the file to
	// without an import, and whether that is certain. It is nil if none ever does.
	Provided func(from, to string, isFile func(string) bool) (provided, certain bool)
	// Submodule returns the files that may be the member name of the module in a
	// file, although the file does not declare it. It is nil if there are never any.
	Submodule func(path, name string) []string
	// Synonyms returns the other names that code may spell for a name. A member is
	// also found under them from a file with another extension, as Kotlin's x.size
	// is Java's x.getSize(). It is nil if there are never any.
	Synonyms func(name string) []string
	// Main names the member that a call of the module in a file stands for. If it is nil, that is "default".
	Main func(path string) string
	// Constructor is the name of the method that calling a class runs, where that is not the class's name.
	Constructor string
	// Prelude is source, for the first of the language's extensions, that declares
	// the outside types through which the project's own types flow, such as lists,
	// maps and promises. Its top-level symbols stand in for any outside thing of
	// the same name, and its members' names are too common to guess by.
	Prelude string
}

// Scoped is a Language whose facts have a Body.
type Scoped interface {
	Scoping() Scoping
}
