package wiring

import (
	"slices"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/wiring/sketch"
)

// call is a call whose parts have been evaluated.
type call struct {
	*sketch.Node
	in     *scope
	callee value
	// name is the last name of the callee as written.
	name string
	// args are those given by position, and keyed those given by name.
	args  []value
	nodes []*sketch.Node
	keyed map[string]value
	// decorated is the function that the call decorates, if any.
	decorated *function
}

func (m *machine) callOf(n *sketch.Node, in *scope) *call {
	c := &call{Node: n, in: in, callee: m.eval(n.Part(0), in)}
	if !n.Part(0).Is(sketch.Call) {
		c.name = n.Part(0).LastName()
	}
	for _, arg := range n.Parts[1:] {
		v := m.eval(arg, in)
		if arg == nil || arg.Key == "" {
			c.args, c.nodes = append(c.args, v), append(c.nodes, arg)
			continue
		}
		if c.keyed == nil {
			c.keyed = map[string]value{}
		}
		c.keyed[arg.Key] = v
	}
	return c
}

// arg returns the argument at a position, or else under one of keys, and whether there is one.
func (c *call) arg(i int, keys ...string) (value, bool) {
	if 0 <= i && i < len(c.args) {
		return c.args[i], true
	}
	for _, key := range keys {
		if v, ok := c.keyed[key]; ok {
			return v, true
		}
	}
	return nil, false
}

// at is arg for callers that treat a missing argument as an unknown one.
func (c *call) at(i int, keys ...string) value {
	v, _ := c.arg(i, keys...)
	return v
}

// nodeAt returns the argument at a position as it is written.
func (c *call) nodeAt(i int, key string) *sketch.Node {
	if 0 <= i && i < len(c.nodes) {
		return c.nodes[i]
	}
	if i := slices.IndexFunc(c.Parts[1:], func(n *sketch.Node) bool { return n != nil && n.Key == key }); i >= 0 && key != "" {
		return c.Parts[i+1]
	}
	return nil
}

// receiver is the last name before the callee's own: b in a.b.c().
func (c *call) receiver() string {
	if callee := c.Part(0); callee.Is(sketch.Member) {
		return callee.Part(0).LastName()
	}
	return ""
}

func (c *call) site() Site { return Site{c.in.module.id, c.Line} }

// origin returns the outermost call that passed down a part of a string: there the
// string was written, and the calls inside it only wrap a library.
func (c *call) origin(s string) *call {
	origin := c
	for f := c.in.frame; f != nil; f = f.outer {
		if f.call != nil && slices.ContainsFunc(f.call.args, func(arg value) bool {
			if table, ok := arg.(*object); ok {
				arg = table.fields["url"]
			}
			t, _ := arg.(text)
			return len(t) > 1 && strings.Contains(s, string(t))
		}) {
			origin = f.call
		}
	}
	return origin
}

// isBinder reports whether a call stands for its receiver, as f.bind(this) and View.as_view() do.
func isBinder(n *sketch.Node) bool {
	return n.Part(0).Is(sketch.Member) && (n.LastName() == "as_view" || n.LastName() == "bind")
}

func (m *machine) invoke(c *call) value {
	if result, handled := m.called(c); handled {
		return result
	}
	if slices.ContainsFunc(c.args, m.follows) || slices.ContainsFunc(c.Parts[1:], func(n *sketch.Node) bool { return n != nil && m.follows(c.keyed[n.Key]) }) {
		return m.apply(m.force(c.callee), c, true)
	}
	return m.later(c.callee, func(callee value) value { return m.apply(callee, c, false) })
}

// apply calls callee, with c's arguments if they matter.
func (m *machine) apply(callee value, c *call, matter bool) (result value) {
	switch callee := callee.(type) {
	case *object:
		if callee.class == nil {
			break
		}
		if r := m.inherited(callee, c); r != nil {
			return r
		}
		for _, name := range []string{"constructor", "__init__", callee.class.Text + "()"} {
			if constructor, ok := callee.fields[name].(*function); ok {
				m.apply(constructor, c, matter)
			}
		}
		return callee
	case *function:
		if matter {
			result = m.enter(callee, c)
		} else {
			result = m.alone(callee)
		}
	case outside, method:
		if result, ok := m.builtIn(callee, c); ok {
			return result
		}
	}
	if !pending(result) {
		result = m.force(result)
		if _, closure := result.(*function); known(result) && !closure {
			return result
		}
	}
	return m.unwrapped(c, result)
}

// inherited returns a new router for a class that extends a framework's, or nil.
func (m *machine) inherited(class *object, c *call) *router {
	for range maxFrames {
		if class.class == nil || len(class.class.Params) == 0 || class.scope.module.isGo() {
			return nil
		}
		switch base := m.force(m.eval(class.class.Params[0], class.scope)).(type) {
		case *object:
			class = base
			continue
		case outside:
			if _, ok := m.instance(base, c.in).(*router); ok {
				made, _ := m.called(&call{Node: c.Node, in: c.in, callee: base, args: c.args, nodes: c.nodes, keyed: c.keyed})
				r, _ := made.(*router)
				return r
			}
		}
		return nil
	}
	return nil
}

// unwrapped takes a call that is given a handler or a router, and returns nothing better, for a wrapper around it.
func (m *machine) unwrapped(c *call, result value) value {
	if c.args == nil {
		return result
	}
	if r, ok := c.args[len(c.args)-1].(*router); ok && !known(result) {
		return r
	}
	return &deferred{compute: func() value {
		result = m.force(result)
		if _, closure := result.(*function); known(result) && !closure {
			return result
		}
		for _, arg := range slices.Backward(c.args) {
			switch arg := m.force(arg).(type) {
			case *function, *router:
				return arg
			case *object:
				if arg.class != nil && c.in.module.isPython() {
					return arg
				}
			}
		}
		return result
	}}
}

// alone runs a function with unknown arguments, once.
func (m *machine) alone(f *function) value {
	if !f.ran && m.depth < maxDepth {
		f.ran = true
		f.result = m.start(f, &frame{outer: f.scope.frame, function: f.Node})
	}
	return f.result
}

// enter runs a function with the arguments of a call.
func (m *machine) enter(f *function, c *call) value {
	frames := 0
	for outer := c.in.frame; outer != nil; outer = outer.outer {
		if outer.call != nil {
			frames++
		}
		if outer.function == f.Node || frames >= maxFrames {
			return nil
		}
	}
	if m.spent() || m.depth > maxDepth {
		return nil
	}
	m.entered[f.Node] = true
	return m.start(f, &frame{outer: c.in.frame, function: f.Node, call: c})
}

func (m *machine) start(f *function, fr *frame) value {
	in := &scope{module: f.scope.module, outer: f.scope, frame: fr}
	if f.Receiver != "" {
		in.declare(sketch.Self, m.force(f.scope.vars[sketch.Self]))
	}
	m.depth++
	for i, param := range f.Params {
		var v value
		given := false
		if fr.call != nil {
			v, given = fr.call.arg(i, param.Part(0).LastName())
		}
		if !given || !known(v) && param.Part(1).Is(sketch.Typed) {
			v = m.eval(param.Part(1), in)
		}
		if v == nil && param.Part(0).LastName() == "fastify" { // the plugins that its command line loads import nothing
			v = m.instance("fastify.FastifyInstance", in)
		}
		m.bind(sketch.Declare, param.Part(0), v, in)
	}
	m.body(f.Parts, in)
	m.depth--
	return fr.result
}

// callBack runs a function that a library would call with args.
func (m *machine) callBack(f value, c *call, args ...value) {
	if mod, ok := m.force(f).(*module); ok {
		f, _ = m.export(mod, "default")
	}
	if f, ok := m.force(f).(*function); ok {
		m.enter(f, &call{Node: c.Node, in: c.in, args: args})
	}
}

var placeholder = lazy.Regexp(`%[sdvq]|\{\w*\}`)

// builtIn knows the library functions that build strings and walk lists.
func (m *machine) builtIn(callee value, c *call) (value, bool) {
	args := c.args
	name, _ := callee.(outside)
	if of, ok := callee.(method); ok {
		name, args = outside("."+of.name), slices.Concat([]value{of.of}, args)
	}
	if len(args) == 0 {
		return nil, false
	}
	var parts []value
	switch name {
	case "fmt.Sprintf", "String.format", "java.lang.String.format", ".format", ".formatted":
		format, _ := args[0].(text)
		for i, piece := range placeholder().Split(string(format), -1) {
			if i > 0 {
				parts = append(parts, (&call{args: args}).at(i))
			}
			parts = append(parts, text(piece))
		}
		return m.join(parts), format != ""
	case "path.Join", "net/url.JoinPath", "path.join", "node:path.join", "path.resolve", "node:path.resolve", "urllib.parse.urljoin":
		for _, arg := range args {
			parts = append(parts, text("/"), arg)
		}
		return m.join(parts[1:]), true
	case "URL":
		return m.join(slices.Concat(args[1:], args[:1])), true
	case "Object.freeze", "java.net.URI.create", "encodeURI", ".toString", ".rstrip", "strings.TrimSuffix", "strings.TrimRight":
		return args[0], true
	case ".forEach", ".map":
		if _, ok := args[0].(list); ok {
			m.loop(args[0], func(item value) { m.callBack(c.at(0), c, item) })
		}
		return nil, true
	}
	return nil, false
}
