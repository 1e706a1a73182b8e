package index

import (
	"sync"

	"corbel/engine/lang"
	"corbel/engine/lang/cfamily"
	"corbel/engine/lang/csharp"
	"corbel/engine/lang/golang"
	"corbel/engine/lang/jvm"
	"corbel/engine/lang/markdown"
	"corbel/engine/lang/php"
	"corbel/engine/lang/python"
	"corbel/engine/lang/ruby"
	"corbel/engine/lang/rust"
	"corbel/engine/lang/typescript"
)

// languages are those whose files are parsed. Files of any other are listed and searchable.
var languages = []lang.Language{
	cfamily.Language{},
	csharp.Language{},
	golang.Language{},
	jvm.Language{},
	markdown.Language{},
	php.Language{},
	python.Language{},
	ruby.Language{},
	rust.Language{},
	typescript.Language{},
}

// parserFor returns the language that reads files with an extension, or nil.
func parserFor(ext string) lang.Language { return parsers()[ext] }

var parsers = sync.OnceValue(func() map[string]lang.Language {
	byExtension := map[string]lang.Language{}
	for _, language := range languages {
		for _, ext := range language.Extensions() {
			byExtension[ext] = language
		}
	}
	return byExtension
})
