package cfamily

import (
	"fmt"
	"strings"
)

// invocation is a CMake command with its arguments as written. A quoted one keeps its opening quote.
type invocation struct {
	name string
	args []string
}

// parseCMake returns the commands of a file, up to any error.
func parseCMake(text string) (all []invocation, err error) {
	var current invocation
	depth, start := 0, 0
	for i := 0; i < len(text); {
		end := i + 1
		switch c := text[i]; {
		case c == '#':
			if end = bracketEnd(text, i+1); end == 0 {
				line, _, _ := strings.Cut(text[i:], "\n")
				end = i + len(line)
			}
		case c == '(':
			if depth++; depth == 1 {
				start = i
			}
		case c == ')':
			if depth = max(depth-1, 0); depth == 0 {
				all, current = append(all, current), invocation{}
			}
		case c <= ' ':
		case bracketEnd(text, i) > 0:
			end = bracketEnd(text, i)
			current.args = append(current.args, `"`+strings.Trim(text[i:end], "[=]"))
		default:
			stops := " \t\n()#"
			if c == '"' {
				stops = `"`
			}
			for ; end < len(text) && strings.IndexByte(stops, text[end]) < 0; end++ {
				if text[end] == '\\' && end+1 < len(text) {
					end++
				}
			}
			if depth == 0 {
				current = invocation{name: strings.ToLower(text[i:end])}
			} else {
				current.args = append(current.args, text[i:end])
			}
			if c == '"' {
				end++
			}
		}
		i = end
	}
	if depth > 0 {
		err = fmt.Errorf("line %d: %s( is never closed", 1+strings.Count(text[:start], "\n"), current.name)
	}
	return all, err
}

// bracketEnd returns the position after the [==[text]==] that starts at i, or 0.
func bracketEnd(text string, i int) int {
	rest, ok := strings.CutPrefix(text[i:], "[")
	inner := strings.TrimLeft(rest, "=")
	if !ok || !strings.HasPrefix(inner, "[") {
		return 0
	}
	_, after, _ := strings.Cut(inner, "]"+rest[:len(rest)-len(inner)]+"]")
	return len(text) - len(after)
}

// expandCMake replaces the variables in an argument, innermost first.
func expandCMake(arg string, variables map[string]string) string {
	for range 4 * maxNesting {
		start := strings.LastIndex(arg, "${")
		if start < 0 {
			return strings.ReplaceAll(arg, "$ENV{", unknown)
		}
		name, rest, _ := strings.Cut(arg[start+2:], "}")
		value, known := variables[name]
		if !known || len(arg)+len(value) > maxValue {
			value = unknown
		}
		arg = arg[:start] + value + rest
	}
	return unknown
}

// withoutGenerators takes a list's item out of generator expressions such as $<BUILD_INTERFACE:item>.
func withoutGenerators(item string) string {
	if strings.Contains(item, "$<INSTALL_INTERFACE:") {
		return unknown
	}
	if item = strings.TrimRight(item, ">"); strings.HasPrefix(item, "$<") {
		if linked, ok := strings.CutPrefix(item, "$<BUILD_INTERFACE:"); ok && !strings.HasPrefix(linked, "$<") {
			return linked
		}
		return item[strings.LastIndexByte(item, ':')+1:]
	}
	return item
}
