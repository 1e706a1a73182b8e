package wiring

import (
	"slices"
	"strings"

	"corbel/engine/wiring/sketch"
)

// value is what an expression stands for: nil if that is unknown, or one of the
// types in this file, a *module, a goPackage, a *router or a *client.
type value any

// text is a string, with a hole for each part that is unknown.
type text string

const hole = "\x00"

// Bounds on what a program can build by joining a value to itself.
const (
	maxText  = 1000
	maxItems = 5000
)

// outside is something from beyond the repository, by its dotted name, as "express.Router".
type outside string

// deferred is a value that would cost the reading of another file, and may never be needed.
type deferred struct {
	compute func() value
	result  value
}

type list []value

// object is a table, or a class together with all its instances.
type object struct {
	fields map[string]value
	// class is nil for a table.
	class *sketch.Node
	scope *scope
	// searching guards against a class that inherits from itself.
	searching bool
}

type function struct {
	*sketch.Node
	scope *scope
	// ran is set once it has run with unknown arguments, and result is what that gave.
	ran    bool
	result value
}

// method is a member of a value that corbel models, such as a router's.
type method struct {
	of   value
	name string
}

// force computes a deferred value. One that needs itself is unknown.
func (m *machine) force(v value) value {
	l, ok := v.(*deferred)
	if !ok {
		return v
	}
	if compute := l.compute; compute != nil && m.depth < maxDepth {
		l.compute = nil
		m.depth++
		l.result = m.force(compute())
		m.depth--
	}
	return l.result
}

// later applies f now to a value that is at hand, and otherwise when the result is needed.
func (m *machine) later(v value, f func(value) value) value {
	if l, ok := v.(*deferred); ok && l.compute != nil {
		return &deferred{compute: func() value { return f(m.force(v)) }}
	}
	return f(m.force(v))
}

func pending(v value) bool {
	l, ok := v.(*deferred)
	return ok && l.compute != nil
}

func known(v value) bool {
	switch v.(type) {
	case nil, outside, method:
		return false
	}
	return true
}

// text forces a value and spells it. Anything but a string is a hole.
func (m *machine) text(v value) string {
	if t, ok := m.force(v).(text); ok {
		return string(t)
	}
	return hole
}

// option is text for a setting that may be left out, which gives "".
func (m *machine) option(v value, present bool) string {
	if !present {
		return ""
	}
	return m.text(v)
}

// items returns the items of a list at any depth, or else the value alone.
func (m *machine) items(v value) (found []value) {
	left := maxItems
	var visit func(value)
	visit = func(v value) {
		inner, ok := m.force(v).(list)
		if !ok {
			found = append(found, m.force(v))
		}
		for _, item := range inner {
			if left--; left < 0 {
				m.partial = true
				return
			}
			visit(item)
		}
	}
	visit(v)
	m.steps += len(found)
	return found
}

// texts returns the strings among items.
func (m *machine) texts(v value) (found []string) {
	for _, item := range m.items(v) {
		if t, ok := item.(text); ok {
			found = append(found, string(t))
		}
	}
	return found
}

// join puts strings or lists end to end.
func (m *machine) join(parts []value) value {
	if slices.ContainsFunc(parts, func(v value) bool { _, ok := v.(list); return ok }) {
		return list(parts)
	}
	compute := func() value {
		var joined strings.Builder
		for _, part := range parts {
			if _, ok := m.force(part).(list); ok {
				return list(parts)
			}
			if t := m.text(part); t != hole || !strings.HasSuffix(joined.String(), hole) {
				joined.WriteString(t)
			}
		}
		if joined.String() == hole || joined.Len() > maxText {
			return nil
		}
		return text(joined.String())
	}
	// A path is wanted at once, as it decides which calls are followed.
	if slices.ContainsFunc(parts, pending) && !slices.ContainsFunc(parts, isPath) {
		return &deferred{compute: compute}
	}
	return compute()
}

// isPath reports whether a value is a string that starts as a path or a URL does.
func isPath(v value) bool {
	t, _ := v.(text)
	s := strings.TrimPrefix(string(t), hole)
	return (strings.HasPrefix(s, "/") || strings.HasPrefix(s, "http://") || strings.HasPrefix(s, "https://")) && !strings.ContainsAny(s, " \n")
}

// field returns a table's entry, and whether it has one.
func (m *machine) field(table value, name string) (value, bool) {
	if o, ok := m.force(table).(*object); ok {
		v, found := o.fields[name]
		return v, found
	}
	return nil, false
}

// member returns v.name.
func (m *machine) member(v value, name string) value {
	switch v := v.(type) {
	case *deferred:
		return m.later(v, func(v value) value { return m.member(v, name) })
	case outside:
		if len(v) < maxText {
			return v + "." + outside(name)
		}
	case *module:
		found, _ := m.export(v, name)
		return found
	case goPackage:
		found, _ := m.inPackage(string(v), name)
		return found
	case *object:
		return m.inObject(v, name)
	case *router:
		if name == "router" || name == "urls" || name == "RouterGroup" {
			return v
		}
		return method{v, name}
	case *client, text, list:
		return method{v, name}
	}
	return nil
}

func (m *machine) inObject(o *object, name string) value {
	if found, ok := o.fields[name]; ok || o.class == nil || o.searching {
		return found
	}
	if found, ok := o.fields[name+"()"]; ok {
		return found
	}
	if home := o.scope.module; home.isGo() {
		if found, ok := m.inPackage(home.dir(), o.class.Text+"."+name); ok {
			return found
		}
	}
	if o.class.Params == nil {
		return nil
	}
	return &deferred{compute: func() value {
		searching := o.searching
		defer func() { o.searching = searching }()
		o.searching = true
		for _, base := range o.class.Params {
			found := m.force(m.member(m.eval(base, o.scope), name))
			if _, foreign := found.(outside); found != nil && !foreign {
				return found
			}
		}
		return nil
	}}
}

// declaration returns where a function or a class is written.
func (m *machine) declaration(v value) (at Site, ok bool) {
	switch v := m.force(v).(type) {
	case *function:
		return Site{v.scope.module.id, v.Line}, true
	case *object:
		if v.class != nil {
			return Site{v.scope.module.id, v.class.Line}, true
		}
	}
	return Site{}, false
}
