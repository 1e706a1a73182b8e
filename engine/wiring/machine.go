package wiring

import (
	"maps"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang/link"
	"corbel/engine/wiring/sketch"
)

// Bounds on one run of the machine.
const (
	// maxDepth is how many files, calls and deferred values can be open at once.
	maxDepth = 200
	// maxFrames is how many calls deep a router or a path is followed.
	maxFrames = 8
	// Calls and loops are followed for freeSteps, and stepsPerWord more for each word of a file that is read.
	freeSteps, stepsPerWord = 200_000, 30
)

// machine evaluates sketches, as far as names, strings, lists and tables go. It runs
// the top level of each root file and then each of its functions once, with unknown
// arguments. It runs a function again for each call that passes it something of
// interest, and reads other files only for the values that turn out to be needed.
type machine struct {
	*index.Snapshot
	observer
	roots    map[index.ID]bool
	modules  map[index.ID]*module
	packages map[string]map[string]index.ID
	// references has the linker's edges from the files for which it was asked.
	references map[index.ID][]link.Edge
	// unrun holds the functions that have yet to run with unknown arguments.
	unrun []*function
	// entered holds the functions that have run with a caller's arguments.
	entered map[*sketch.Node]bool
	depth   int
	// steps counts what was evaluated, less what the files read have earned.
	steps int
	// partial is set once the steps have run out.
	partial bool
}

// observer looks for one kind of wiring while a machine runs.
type observer interface {
	// follows reports whether an argument makes it worth running the function that gets it.
	follows(v value) bool
	// instance returns a value of an outside type, or nil.
	instance(of outside, in *scope) value
	// called sees each call first, and gives its result if it knows the callee.
	called(c *call) (result value, handled bool)
	// defined sees each class once its members are known.
	defined(class *object)
}

// scope holds the variables of a file, a call or a block.
type scope struct {
	module *module
	outer  *scope
	vars   map[string]value
	// frame is nil at a file's top level.
	frame *frame
}

// frame is one run of a function.
type frame struct {
	outer    *frame
	function *sketch.Node
	// call is nil if the function runs with unknown arguments.
	call   *call
	result value
}

func (s *scope) inner() *scope { return &scope{module: s.module, outer: s, frame: s.frame} }

func (s *scope) declare(name string, v value) {
	if s.vars == nil {
		s.vars = map[string]value{}
	}
	s.vars[name] = v
}

// home returns the scope that declares a name, or nil.
func (s *scope) home(name string) *scope {
	for ; s != nil; s = s.outer {
		if _, ok := s.vars[name]; ok {
			return s
		}
	}
	return nil
}

func newMachine(s *index.Snapshot) *machine {
	return &machine{
		Snapshot: s, roots: map[index.ID]bool{}, modules: map[index.ID]*module{}, packages: map[string]map[string]index.ID{},
		references: map[index.ID][]link.Edge{}, entered: map[*sketch.Node]bool{},
	}
}

// run evaluates the root files for an observer.
func (m *machine) run(o observer, roots []index.ID) {
	m.observer = o
	for _, id := range roots {
		m.roots[id] = true
	}
	for _, id := range roots {
		m.load(id)
	}
	for i := 0; i < len(m.unrun); i++ {
		m.alone(m.unrun[i])
	}
	m.unrun = nil
}

func (m *machine) spent() bool {
	m.partial = m.partial || m.steps > freeSteps
	return m.steps > freeSteps
}

// body runs statements. Functions are declared first, as code can use them from above.
func (m *machine) body(statements []*sketch.Node, in *scope) {
	hoisted := func(n *sketch.Node) bool {
		return n.Is(sketch.Declare) && !in.module.isPython() && (n.Part(1).Is(sketch.Func) || n.Part(1).Is(sketch.Class) && in.module.isGo())
	}
	for _, first := range []bool{true, false} {
		for _, n := range statements {
			if hoisted(n) == first {
				m.eval(n, in)
			}
		}
	}
}

func (m *machine) each(nodes []*sketch.Node, in *scope) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n, in)
	}
	return values
}

func (m *machine) eval(n *sketch.Node, in *scope) value {
	if m.steps++; n == nil {
		return nil
	}
	switch n.Op {
	case sketch.Other:
		m.each(n.Parts, in)
	case sketch.Block:
		m.body(n.Parts, in.inner())
	case sketch.Literal:
		return text(n.Text)
	case sketch.Join:
		return m.join(m.each(n.Parts, in))
	case sketch.Either:
		return m.either(m.each(n.Parts, in))
	case sketch.Name:
		return m.lookUp(n, in)
	case sketch.Member:
		if in.module.isPython() || in.module.isJVM() { // "import a.b" binds a dotted name
			if name := spelled(n); in.module.bindings[name] != nil {
				found, _ := m.global(in.module, name, n.Line)
				return found
			}
		}
		return m.member(m.eval(n.Part(0), in), n.Text)
	case sketch.Call:
		if isBinder(n) {
			return m.eval(n.Part(0).Part(0), in)
		}
		return m.invoke(m.callOf(n, in))
	case sketch.List:
		return list(m.each(n.Parts, in))
	case sketch.Table:
		return m.table(n.Parts, in)
	case sketch.Fill:
		return m.fill(n, in)
	case sketch.Typed:
		return m.later(m.eval(n.Part(0), in), func(t value) value { return m.typed(t, in) })
	case sketch.Load:
		return m.required(in.module, n.Text)
	case sketch.Func:
		return m.function(n, in)
	case sketch.Class:
		return m.class(n, in)
	case sketch.Declare, sketch.Assign:
		v := m.eval(n.Part(1), in)
		m.bind(n.Op, n.Part(0), v, in)
		return v
	case sketch.Each:
		m.loop(m.eval(n.Part(1), in), func(item value) {
			inner := in.inner()
			m.bind(sketch.Declare, n.Part(0), item, inner)
			m.eval(n.Part(2), inner)
		})
	case sketch.Return:
		if v := m.eval(n.Part(0), in); in.frame != nil && !known(in.frame.result) {
			in.frame.result = v
		}
	}
	return nil
}

// spelled gives a.b.c as it is written, and "" for anything else.
func spelled(n *sketch.Node) string {
	switch {
	case n.Is(sketch.Name):
		return n.Text
	case n.Is(sketch.Member):
		if owner := spelled(n.Part(0)); owner != "" {
			return owner + "." + n.Text
		}
	}
	return ""
}

func (m *machine) lookUp(n *sketch.Node, in *scope) value {
	if home := in.home(n.Text); home != nil {
		return home.vars[n.Text]
	}
	if in.module.isJVM() {
		if home := in.home(n.Text + "()"); home != nil {
			return home.vars[n.Text+"()"]
		}
	}
	if found, ok := m.global(in.module, n.Text, n.Line); ok || n.Text == sketch.Self {
		return found
	}
	return outside(n.Text)
}

// either takes the first of values that is known or, of url and base+url, the longer.
func (m *machine) either(values []value) value {
	for i, v := range values {
		if pending(v) {
			return &deferred{compute: func() value {
				m.force(v)
				return m.either(values[i:])
			}}
		}
		if v = m.force(v); isPath(v) {
			if longer, ok := m.force(values[len(values)-1]).(text); ok && strings.HasSuffix(string(longer), m.text(v)) {
				return longer
			}
		}
		if known(v) {
			return v
		}
	}
	return nil
}

// loop visits each item of a list that is at hand, or else one unknown item.
func (m *machine) loop(over value, visit func(item value)) {
	if _, ok := over.(list); ok && !m.spent() {
		for _, item := range m.items(over) {
			visit(item)
		}
		return
	}
	visit(nil)
}

func (m *machine) table(entries []*sketch.Node, in *scope) *object {
	o := &object{fields: map[string]value{}}
	for _, entry := range entries {
		v := m.eval(entry, in)
		if spread, ok := v.(*object); ok && entry.Key == "" {
			maps.Copy(o.fields, spread.fields)
		} else {
			o.fields[entry.Key] = v // under "", it marks a table that may have any entry
		}
	}
	return o
}

func (m *machine) fill(n *sketch.Node, in *scope) value {
	of, given := m.eval(n.Part(0), in), m.table(n.Parts[1:], in)
	if slices.ContainsFunc(n.Parts[1:], func(f *sketch.Node) bool { return m.follows(given.fields[f.Key]) }) {
		of = m.force(of)
	}
	return m.later(of, func(of value) value {
		class, ok := of.(*object)
		if !ok {
			return m.either([]value{m.typed(of, in), given})
		}
		for _, field := range n.Parts[1:] {
			m.set(class, field.Key, given.fields[field.Key])
		}
		return class
	})
}

func (m *machine) typed(t value, in *scope) value {
	switch t := t.(type) {
	case outside:
		return m.instance(t, in)
	case *object:
		if t.class != nil {
			return t
		}
	}
	return nil
}

func (m *machine) bind(op sketch.Op, target *sketch.Node, v value, in *scope) {
	switch {
	case target.Is(sketch.Table):
		for _, entry := range target.Parts {
			m.bind(op, entry, m.member(v, entry.Key), in)
		}
	case target.Is(sketch.Member):
		if owner, ok := m.eval(target.Part(0), in).(*object); ok {
			m.set(owner, target.Text, v)
		}
	case !target.Is(sketch.Name):
	case op == sketch.Declare:
		in.declare(target.Text, v)
	case in.home(target.Text) != nil:
		home := in.home(target.Text)
		home.vars[target.Text] = replaced(home.vars[target.Text], v)
	case in.module.isGo(): // a variable of another file of the package
		if _, ok := m.inPackage(in.module.dir(), target.Text); ok && m.follows(v) {
			top := m.load(m.packages[in.module.dir()][target.Text]).top
			top.declare(target.Text, replaced(top.vars[target.Text], v))
		}
	default:
		in.module.top.declare(target.Text, v)
	}
}

// set writes a field. As the instances of a class are one object, a string in which they differ is unknown.
func (m *machine) set(o *object, name string, v value) {
	old, isText := o.fields[name].(text)
	if now, ok := v.(text); ok && isText && now != old && o.class != nil && old != "" {
		v = text(hole)
	}
	o.fields[name] = replaced(o.fields[name], v)
}

// replaced returns what a variable holds after v is assigned to it. Routes that were
// added to it while only its type was known belong to the router that it gets.
func replaced(old, v value) value {
	was, wasRouter := old.(*router)
	now, isRouter := v.(*router)
	switch {
	case wasRouter && isRouter && was.assumed && now.assumed:
		return was
	case wasRouter && isRouter && was.assumed:
		was.mountOn(now, "")
	case wasRouter && (!isRouter || now.assumed):
		return was
	}
	if _, wasText := old.(text); !known(v) && !wasText {
		return old
	}
	return v
}

func (m *machine) function(n *sketch.Node, in *scope) *function {
	f := &function{Node: n, scope: in}
	if n.Receiver != "" {
		f.scope = in.inner()
		f.scope.declare(sketch.Self, &deferred{compute: func() value { return m.lookUp(&sketch.Node{Text: n.Receiver}, in) }})
	}
	if entered := in.frame != nil && in.frame.call != nil; entered && !m.spent() || !entered && m.roots[in.module.id] {
		m.unrun = append(m.unrun, f)
	}
	if in.module.isPython() {
		for _, decorator := range n.Decorators {
			if decorator.Is(sketch.Call) {
				c := m.callOf(decorator, in)
				c.decorated = f
				m.called(c)
			}
		}
	}
	return f
}

func (m *machine) class(n *sketch.Node, in *scope) *object {
	class := &object{fields: map[string]value{}, class: n, scope: in.inner()}
	class.scope.declare(sketch.Self, class)
	class.scope.declare(n.Text, class)
	// Only Java's methods see the members of their class by name.
	for _, member := range n.Parts {
		if name := member.Part(0).LastName(); member.Is(sketch.Declare) {
			class.fields[name] = m.eval(member.Part(1), class.scope)
			if in.module.isJVM() || in.module.isPython() && !member.Part(1).Is(sketch.Func) {
				class.scope.declare(name, class.fields[name])
			}
		}
	}
	m.defined(class)
	return class
}
