package ruby

import (
	"path"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// A path that the code computes starts with fileDir or railsDir, and so with anchor, where it is not relative.
const (
	anchor   = "\x00"
	fileDir  = anchor + "dir"
	railsDir = anchor + "root"
)

// require adds the import that a call makes, if it loads a file whose path is constant.
func (r *extractor) require(call syntax.Node) {
	receiver, arguments, name := call.Field("receiver"), call.Field("arguments"), call.Field("method").Text()
	imp, target := lang.Import{Line: call.Line(), Names: []lang.Binding{{Name: "*"}}}, arguments.Nth(0)
	switch name {
	case "unshift", "push", "prepend", "append":
		r.extendLoadPath(receiver, target)
		return
	case "autoload":
		imp.Flags, imp.Names, target = lang.Dynamic, nil, arguments.Nth(1)
	case "require", "require_relative", "require_dependency", "load":
		if receiver.OK() && receiver.Text() != "Kernel" {
			return
		}
	default:
		return
	}
	spec, ok := r.path(target)
	if name == "load" && path.Ext(spec) != ".rb" && path.Ext(spec) != ".rake" { // many classes have a load of their own
		return
	}
	if rest, cut := strings.CutPrefix(spec, fileDir+"/"); cut {
		spec, imp.Scope = path.Join(".", rest), fromFile
	} else if name == "require_relative" {
		imp.Scope = fromFile
	} else if rest, cut := strings.CutPrefix(spec, railsDir+"/"); cut {
		spec, imp.Scope = rest, fromRoot
	}
	if r.method != "" {
		imp.Flags = lang.Dynamic
	}
	if imp.Spec = spec; ok && spec != "" && !strings.Contains(spec, anchor) {
		r.Facts.Imports = append(r.Facts.Imports, imp)
	}
}

func (r *extractor) extendLoadPath(list, folder syntax.Node) {
	if name := list.Text(); name != "$LOAD_PATH" && name != "$:" {
		return
	}
	if dir, ok := r.path(folder); ok && strings.HasPrefix(dir, fileDir) {
		r.Facts.Imports = append(r.Facts.Imports, lang.Import{Spec: path.Join(".", dir[len(fileDir):]), Line: list.Line(), Scope: loadPath})
	}
}

// path works out an expression that makes a path from constants and the file's own place. It does not clean the result.
func (r *extractor) path(node syntax.Node) (string, bool) {
	switch node.Kind() {
	case "string_content":
		return node.Text(), true
	case "identifier", "file":
		switch node.Text() {
		case "__dir__":
			return fileDir, true
		case "__FILE__":
			return fileDir + "/__FILE__", true
		}
		known, ok := r.paths[r.frame+node.Text()]
		return known, ok
	case "string", "interpolation", "parenthesized_statements":
		return r.joined(node, "")
	case "binary":
		if node.Field("operator").Text() == "+" {
			return r.joined(node, "")
		}
	case "call":
		return r.pathCall(node)
	}
	return "", false
}

func (r *extractor) joined(node syntax.Node, separator string) (string, bool) {
	var parts []string
	for child := range node.Named() {
		part, ok := r.path(child)
		if !ok || len(part) > maxPath {
			return "", false
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, separator), parts != nil
}

// maxPath is the most bytes of a path that is worked out further.
const maxPath = 1000

func (r *extractor) pathCall(call syntax.Node) (string, bool) {
	receiver, arguments, method := call.Field("receiver"), call.Field("arguments"), call.Field("method").Text()
	if owner := strings.TrimPrefix(constantPath(receiver), "::"); owner != "" {
		switch owner + "." + method {
		case "Rails.root":
			return railsDir, true
		case "File.join":
			return r.joined(arguments, "/")
		case "File.dirname":
			name, ok := r.path(arguments.Nth(0))
			return name + "/..", ok && !arguments.Nth(1).OK()
		case "File.expand_path":
			name, ok := r.path(arguments.Nth(0))
			if !arguments.Nth(1).OK() {
				return name, ok && strings.HasPrefix(name, anchor)
			}
			base, known := r.path(arguments.Nth(1))
			return base + "/" + name, ok && known
		}
		return "", false
	}
	if method != "join" && method != "to_s" && method != "freeze" {
		return "", false
	}
	base, ok := r.path(receiver)
	if method != "join" {
		return base, ok
	}
	rest, known := r.joined(arguments, "/")
	return base + "/" + rest, ok && known
}
