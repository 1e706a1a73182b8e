package index

import (
	"encoding/binary"

	"corbel/engine/lang"
)

// codec writes values to bytes or reads them back. Each type has one function
// for both directions, so the two cannot drift apart. Strings that are read share
// the input's memory, which makes a start from the cache nearly free.
type codec struct {
	reading bool
	out     []byte
	in      string
	short   bool // the input ended early
}

func encode[T any](value *T, code func(*codec, *T)) []byte {
	var c codec
	code(&c, value)
	return c.out
}

func decode[T any](data string, code func(*codec, *T)) (value T, ok bool) {
	c := codec{reading: true, in: data}
	code(&c, &value)
	return value, !c.short && c.in == ""
}

func number[T ~uint8 | ~int32 | ~int64 | ~int](c *codec, n *T) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	var value uint64
	for i := range len(c.in) {
		value |= uint64(c.in[i]&0x7f) << (7 * i)
		if c.in[i] < 0x80 {
			*n, c.in = T(value), c.in[i+1:]
			return
		}
	}
	c.short = true
}

func flag(c *codec, b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	if number(c, &n); c.reading {
		*b = n == 1
	}
}

// length codes the size of a string or list, whose every item takes a byte or more.
func length(c *codec, n int) int {
	if number(c, &n); c.reading && (n < 0 || n > len(c.in)) {
		c.short = true
		return 0
	}
	return n
}

func text[T ~string](c *codec, s *T) {
	if n := length(c, len(*s)); c.reading {
		*s, c.in = T(c.in[:n]), c.in[n:]
	} else {
		c.out = append(c.out, *s...)
	}
}

func list[T any](c *codec, items *[]T, code func(*codec, *T)) {
	if n := length(c, len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		code(c, &(*items)[i])
	}
}

func codeOrigin(c *codec, o *origin) {
	number(c, &o.stamp.size)
	number(c, &o.stamp.modified)
	number(c, &o.stamp.changed)
	number(c, &o.stamp.inode)
	flag(c, &o.settled)
	text(c, &o.hash)
	text(c, &o.ext)
	text(c, &o.language)
	flag(c, &o.generated)
	flag(c, &o.binary)
}

func codeContent(c *codec, content *Content) {
	if c.reading {
		content.Facts = &lang.Facts{}
	}
	number(c, &content.Lines)
	text(c, &content.Words)
	text(c, &content.Names)
	text(c, &content.body)
	codeFacts(c, content.Facts)
}

func codeFacts(c *codec, f *lang.Facts) {
	text(c, &f.Package)
	text(c, &f.Doc)
	text(c, &f.Gap)
	list(c, &f.Symbols, codeSymbol)
	list(c, &f.Imports, codeImport)
	list(c, &f.Exports, codeBinding)
	list(c, &f.Declared, func(c *codec, d *lang.Declaration) {
		text(c, &d.Name)
		number(c, &d.Symbol)
		list(c, &d.Supertypes, number)
	})
}

func codeSymbol(c *codec, s *lang.Symbol) {
	text(c, &s.Name)
	number(c, &s.Kind)
	number(c, &s.Parent)
	text(c, &s.Receiver)
	number(c, &s.Line)
	number(c, &s.EndLine)
	text(c, &s.Signature)
	text(c, &s.Doc)
	flag(c, &s.Exported)
	flag(c, &s.Forward)
	number(c, &s.Type)
}

func codeImport(c *codec, i *lang.Import) {
	text(c, &i.Spec)
	number(c, &i.Line)
	number(c, &i.Flags)
	text(c, &i.Scope)
	list(c, &i.Names, codeBinding)
}

func codeBinding(c *codec, b *lang.Binding) {
	text(c, &b.Name)
	text(c, &b.As)
}

func codeBody(c *codec, b *lang.Body) {
	list(c, &b.Exprs, func(c *codec, e *lang.Expr) {
		number(c, &e.Op)
		text(c, &e.Name)
		number(c, &e.X)
		number(c, &e.Y)
	})
	list(c, &b.Refs, func(c *codec, r *lang.Ref) {
		number(c, &r.Kind)
		number(c, &r.Expr)
		number(c, &r.Line)
		number(c, &r.From)
	})
}
