package cfamily

import (
	"strings"

	"corbel/engine/lang"
)

// name is a run of tokens such as a::B<T>::c, ~B or operator==. The zero value is no name.
type name struct {
	// last is the position of its last part, and end the one that follows it.
	start, last, end int
}

func (n name) ok() bool { return n.end > 0 }

func (n name) simple() bool { return n.end == n.start+1 }

// name reads the name at i. In code, "<" is a comparison unless what follows its ">" shows otherwise.
func (e *extractor) name(i int, inCode bool) (n name) {
	n.start = i
	if e.text(i) == "::" {
		i++
	}
	for {
		if i > n.start && e.is(i, keyword) && e.text(i) == "template" {
			i++
		}
		switch {
		case e.is(i, identifier):
			n.last, n.end = i, i+1
		case e.text(i) == "~" && e.cpp && e.is(i+1, identifier) && (!inCode || i > n.start):
			return name{n.start, i, i + 2}
		case e.is(i, keyword) && e.text(i) == "operator":
			return name{n.start, i, e.operatorEnd(i + 1)}
		default:
			return n
		}
		if end := e.angles(n.end, inCode); end > 0 && (!inCode || e.text(end) == "(" || e.text(end) == "::" || e.text(end) == "{") {
			n.end = end
		}
		if e.text(n.end) != "::" {
			return n
		}
		i = n.end + 1
	}
}

func (e *extractor) operatorEnd(i int) int {
	const longest = 24
	if e.text(i) == "(" && e.text(i+1) == ")" {
		return i + 2
	}
	for limit := i + longest; i < limit && e.text(i) != "(" && e.text(i) != ";" && !e.is(i, closer); {
		i = e.after(i)
	}
	return i
}

// angles returns the position after the template arguments that start at i, or 0 if none do.
func (e *extractor) angles(i int, inCode bool) int {
	const longest, deepest = 600, 24
	if !e.cpp || e.text(i) != "<" {
		return 0
	}
	for depth, steps := 0, 0; steps < longest && depth < deepest && !e.is(i, closer); i, steps = e.after(i), steps+1 {
		switch e.text(i) {
		case "<":
			if depth == 0 || e.tokens[i-1].class >= identifier {
				depth++
			}
		case ">":
			if depth--; depth == 0 {
				return i + 1
			}
		case ";":
			return 0
		case "&&", "||", "?", "{", "=", "<<":
			if next := e.text(i + 1); inCode && next != ">" && next != "," && next != "..." {
				return 0
			}
		}
	}
	return 0
}

// lastPart spells the last part of a name without its template arguments.
func (e *extractor) lastPart(n name) string {
	switch {
	case e.is(n.last, identifier):
		return e.text(n.last)
	case e.text(n.last) == "~":
		return "~" + e.text(n.last+1)
	}
	rest := spell(e.tokens[n.last+1 : n.end])
	if e.tokens[n.last+1].class >= identifier {
		return "operator " + rest
	}
	return "operator" + strings.ReplaceAll(rest, " ", "")
}

// qualifier spells the parts of a name before its last, with dots.
func (e *extractor) qualifier(n name) string {
	var parts []string
	for i := n.start; i < n.last; i = max(i+1, e.angles(i+1, false)) {
		if e.is(i, identifier) {
			parts = append(parts, e.text(i))
		}
	}
	return strings.Join(parts, ".")
}

func dotted(outer, inner string) string {
	if outer == "" {
		return inner
	}
	return outer + "." + inner
}

// refer records the use of a name, and returns what it stands for. With isType set, no value hides it.
func (e *extractor) refer(n name, kind lang.RefKind, isType bool) (x lang.ExprID) {
	first := true
	for i := n.start; n.ok() && i <= n.last; i++ {
		if i < n.last && !e.is(i, identifier) {
			continue
		}
		part, use, line := e.text(i), lang.Uses, e.tokens[i].line
		if i == n.last {
			part, use = e.lastPart(n), kind
		}
		isLocal := false
		switch {
		case !first:
			x = e.Member(x, part)
		case part == "std" && i < n.last:
			x, isLocal = e.TypeIn(0, "::std"), true // nothing declares this, so its members are the prelude's
		case i > n.start && (isType || i < n.last):
			x = e.TypeIn(0, part)
		case i > n.start:
			x = e.NameIn(0, part)
		default:
			x, isLocal = e.bare(part, isType || i < n.last)
		}
		// A qualifier is mostly a namespace, which is no use to list.
		if !isLocal && (i == n.last || part[0] <= 'Z') {
			e.Ref(use, x, line)
		}
		if end := e.angles(i+1, false); end > 0 && end <= n.end {
			x, i = e.Apply(x, e.typeArguments(i+2, end-1)...), end-1
		}
		first = false
	}
	return x
}

func (e *extractor) bare(word string, isType bool) (x lang.ExprID, isLocal bool) {
	if !isType {
		if x, isLocal = e.Local(word); isLocal {
			return x, true
		}
	}
	if x, isLocal = e.LocalType(word); isLocal {
		return x, true
	}
	if isType {
		x = e.TypeIn(e.scope, word)
	} else {
		x = e.NameIn(e.scope, word)
	}
	if e.fixture != lang.Unknown {
		x = e.First(word, e.Member(e.fixture, word), x)
	}
	return x, false
}

// typeArguments walks what stands between the brackets of a template's arguments.
func (e *extractor) typeArguments(i, end int) (args []lang.ExprID) {
	for ; i < end; i++ {
		h := e.head(i)
		args = append(args, e.typeOf(&h))
		for i = h.end; i < end && e.text(i) != ","; i = max(e.after(i), e.angles(i, false)) {
			if e.text(i) == "(" {
				e.parameters(i, false)
			}
		}
	}
	return args
}
