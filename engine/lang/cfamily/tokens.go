package cfamily

import (
	"fmt"
	"strings"
)

type token struct {
	text        string
	start, line int32
	// pair is the position of the bracket that closes an opener.
	pair  int32
	class class
}

type class uint8

const (
	punctuation class = iota
	opener
	closer
	literal
	identifier
	// primitive is a word of a built-in type, and qualifier any other that may stand among those.
	primitive
	qualifier
	// attribute takes arguments that say nothing of a declaration's name or type.
	attribute
	// tag is struct, union, enum or class.
	tag
	keyword
)

// classify returns the class of a word, and whether it has that only in C++.
func classify(word string) (c class, cppOnly bool) {
	switch word {
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "_Bool", "_Complex", "auto", "__int64", "__int128":
		return primitive, false
	case "const", "volatile", "static", "extern", "inline", "typedef", "register", "restrict", "constexpr", "thread_local", "_Thread_local",
		"_Noreturn", "_Atomic", "__thread", "__inline", "__inline__", "__forceinline", "__restrict", "__restrict__", "__extension__", "__volatile__",
		"__cdecl", "__stdcall", "__fastcall", "_Nullable", "_Nonnull", "__global__", "__device__", "__host__":
		return qualifier, false
	case "virtual", "explicit", "mutable", "friend", "typename", "consteval", "constinit":
		return qualifier, true
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "asm", "__asm", "__asm__", "_Pragma", "__pragma":
		return attribute, false
	case "struct", "union", "enum":
		return tag, false
	case "class":
		return tag, true
	case "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "goto", "sizeof",
		"typeof", "__typeof__", "__typeof", "static_assert", "_Static_assert":
		return keyword, false
	case "namespace", "template", "using", "operator", "new", "delete", "this", "throw", "try", "catch", "public", "protected", "private", "noexcept",
		"decltype", "static_cast", "dynamic_cast", "const_cast", "reinterpret_cast", "co_await", "co_return", "co_yield", "and", "or", "not":
		return keyword, true
	case "NULL", "nullptr", "true", "false":
		return literal, false
	}
	return identifier, false
}

// macroLike reports whether a name is written as those of macros are: in capitals, or as __packed or _In_.
func macroLike(name string) bool {
	if strings.HasPrefix(name, "__") || len(name) > 2 && name[0] == '_' && name[1] <= 'Z' && name[len(name)-1] == '_' {
		return true
	}
	for i := range len(name) {
		if name[i] >= 'a' {
			return false
		}
	}
	return len(name) > 1
}

// looksLikeCpp tells the language of a header.
func looksLikeCpp(tokens []token) bool {
	for i := 1; i < len(tokens); i++ {
		switch next := tokens[i]; tokens[i-1].text {
		case "::", "class", "using":
			if next.class == identifier {
				return true
			}
		case "namespace":
			if next.class == identifier || next.text == "{" {
				return true
			}
		case "template", "public", "private", "virtual", "operator":
			if next.text == "<" || next.text == ":" || next.class == primitive || next.text == "==" {
				return true
			}
		}
	}
	return false
}

// Limits of nest: the depth of brackets that it keeps, and how far a walk may look past the last token.
const (
	maxDepth  = 500
	lookAhead = 4
)

func syntaxError(line int32) string { return fmt.Sprintf("syntax error at line %d", line) }

// nest pairs brackets, in place where it can. It drops those that close nothing,
// supplies those that are missing, and says so in gap.
func nest(tokens []token, cpp bool) (nested []token, gap string) {
	var open []int32
	var line, start int32
	unmatched := func(at int32) {
		if gap == "" {
			gap = syntaxError(at)
		}
	}
	pop := func(t token) {
		nested[open[len(open)-1]].pair = int32(len(nested))
		nested, open = append(nested, t), open[:len(open)-1]
	}
	nested = tokens[:0]
	shared, tooDeep := true, 0
	for i, t := range tokens {
		line, start = t.line, t.start
		switch {
		case t.class == opener && (tooDeep > 0 || len(open) == maxDepth):
			tooDeep, gap = tooDeep+1, fmt.Sprintf("nested more than %d levels deep", maxDepth)
		case tooDeep > 0:
			if t.class == closer {
				tooDeep--
			}
		case t.class == closer:
			for t.text == "}" && len(open) > 0 && nested[open[len(open)-1]].text != "{" {
				if unmatched(nested[open[len(open)-1]].line); shared && len(nested) == i {
					nested, shared = append(make([]token, 0, len(tokens)+maxDepth), nested...), false
				}
				pop(token{class: closer, start: start, line: line})
			}
			if len(open) > 0 && (t.text == "}") == (nested[open[len(open)-1]].text == "{") {
				pop(t)
			} else {
				unmatched(line)
			}
		default:
			if t.class == opener {
				open = append(open, int32(len(nested)))
			} else if t.class >= qualifier && !cpp {
				if _, cppOnly := classify(t.text); cppOnly {
					t.class = identifier
				}
			}
			nested = append(nested, t)
		}
	}
	end := token{class: closer, start: start, line: max(line, 1)}
	for len(open) > 0 {
		unmatched(nested[open[len(open)-1]].line)
		pop(end)
	}
	for range lookAhead {
		nested = append(nested, end)
	}
	return nested, gap
}
