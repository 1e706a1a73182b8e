package index

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"corbel/engine/index/terms"
	"corbel/engine/lang"
	"corbel/engine/linguist"
	"corbel/engine/store"
)

const (
	// headSize is how much of a file is looked at to tell its language.
	headSize = 2048
	// A file of over minifiedSize bytes whose lines average over minifiedLine is not parsed.
	minifiedSize, minifiedLine = 20_000, 1_000
)

// decodeSource returns a file's text as valid UTF-8, and whether it was that already.
func decodeSource(raw []byte) (source string, valid bool) {
	source, err := store.Text(raw)
	if err == nil && utf8.ValidString(source) {
		return source, true
	}
	return strings.ToValidUTF8(source, "\uFFFD"), false
}

// classify fills in what a file's name and text say about it.
func (o *origin) classify(name, source string) {
	data := []byte(source)
	o.binary = linguist.IsBinary(data)
	o.language = linguist.Language(name, data[:min(len(data), headSize)])
	if o.binary {
		return
	}
	o.generated = linguist.IsGenerated(name, data)
	ext := path.Ext(name)
	if ext == "" { // a script
		ext = linguist.Extension(o.language)
	}
	if parserFor(ext) != nil && o.language != "XML" && !strings.HasSuffix(name, ".min"+ext) {
		o.ext = ext
	}
}

// extract computes a file's Content. It depends on its arguments alone.
func extract(ext, source string, valid bool) Content {
	content := Content{Facts: &lang.Facts{}, Words: terms.NewBag(source), Lines: int32(strings.Count(source, "\n"))}
	if source != "" && !strings.HasSuffix(source, "\n") {
		content.Lines++
	}
	switch {
	case ext == "":
	case len(source) > minifiedSize && len(source) > minifiedLine*int(content.Lines):
		content.Facts.Gap = "minified, so not parsed"
	default:
		content.Facts = parse(ext, source)
	}
	if body := content.Facts.Body; body != nil {
		content.Facts.Prune()
		content.body, content.Facts.Body = string(encode(body, codeBody)), nil
	}
	if !valid {
		content.Facts.Gap = strings.TrimPrefix(content.Facts.Gap+"; not valid UTF-8; the invalid bytes were replaced", "; ")
	}
	names := make([]string, len(content.Facts.Symbols))
	for i, symbol := range content.Facts.Symbols {
		if symbol.Kind != lang.Section {
			names[i] = symbol.Name
		}
	}
	content.Names = terms.NewBag(names...)
	return content
}

// parse runs a language's extractor. A fault in it costs one file, not the daemon.
func parse(ext, source string) (facts *lang.Facts) {
	defer func() {
		if cause := recover(); cause != nil {
			facts = &lang.Facts{Gap: fmt.Sprint("corbel failed on this file: ", cause)}
		}
	}()
	facts, err := parserFor(ext).Extract(ext, source)
	if err != nil {
		return &lang.Facts{Gap: err.Error()}
	}
	return facts
}
