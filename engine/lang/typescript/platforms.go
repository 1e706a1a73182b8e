package typescript

import (
	"path"
	"strings"

	"corbel/engine/lang"
)

// runtimeModule resolves Node's built-in modules and specifiers with a scheme.
func runtimeModule(spec string) (lang.Resolution, bool) {
	scheme, rest, found := strings.Cut(spec, ":")
	switch {
	case isBuiltin(spec) || spec == "bun" || found && scheme == "bun":
		return lang.Resolution{Status: lang.Standard, Target: spec}, true
	case !found || strings.Contains(scheme, "/"):
		return lang.Resolution{}, false
	case scheme == "node":
		return lang.Resolution{Status: lang.Standard, Target: rest}, true
	case scheme == "npm" || scheme == "jsr":
		name, _ := splitPackage(rest)
		if at := strings.LastIndexByte(name, '@'); at > 0 {
			name = name[:at]
		}
		return external(name), true
	}
	return external(spec), true
}

// isBuiltin reports whether Node provides a module without the "node:" scheme.
func isBuiltin(spec string) bool {
	switch spec {
	case "assert", "assert/strict", "async_hooks", "buffer", "child_process", "cluster", "console", "constants",
		"crypto", "dgram", "diagnostics_channel", "dns", "dns/promises", "domain", "events", "fs", "fs/promises",
		"http", "http2", "https", "inspector", "inspector/promises", "module", "net", "os", "path", "path/posix",
		"path/win32", "perf_hooks", "process", "punycode", "querystring", "readline", "readline/promises", "repl",
		"stream", "stream/consumers", "stream/promises", "stream/web", "string_decoder", "sys", "timers",
		"timers/promises", "tls", "trace_events", "tty", "url", "util", "util/types", "v8", "vm", "wasi",
		"worker_threads", "zlib":
		return true
	}
	return false
}

const svelteKit = "@sveltejs/kit"

// frameworkAliases are the aliases that frameworks define in generated files.
// One with no folders names modules of the framework itself.
var frameworkAliases = [...]struct {
	framework, alias string
	folders          []string
}{
	{svelteKit, "$lib", []string{"src/lib"}},
	{svelteKit, "$app", nil},
	{svelteKit, "$env", nil},
	{svelteKit, "$service-worker", nil},
	{"nuxt", "~", []string{"app", "."}},
	{"nuxt", "@", []string{"app", "."}},
	{"nuxt", "~~", []string{"."}},
	{"nuxt", "@@", []string{"."}},
	{"nuxt", "#shared", []string{"shared"}},
	{"nuxt", "#server", []string{"server"}},
	{"nuxt", "#build", nil},
	{"nuxt", "#app", nil},
	{"nuxt", "#imports", nil},
	{"nuxt", "#components", nil},
	{"@vue/cli-service", "@", []string{"src"}},
	{"@docusaurus/core", "@site", []string{"."}},
	// A path that starts with "/".
	{"vite", "", []string{".", "public"}},
}

func (r *resolver) frameworkAlias(q request) (lang.Resolution, bool) {
	first, rest, _ := strings.Cut(q.spec, "/")
	for _, a := range frameworkAliases {
		if a.alias != first {
			continue
		}
		m := r.framework(q.dir, a.framework)
		if m == nil {
			continue
		}
		if a.folders == nil {
			return external(a.framework), true
		}
		for _, folder := range a.folders {
			if file := r.load(path.Join(m.dir, folder, rest), q.typed); file != "" {
				return toFile(file), true
			}
		}
		return unresolved("the path alias matches no file"), true
	}
	return lang.Resolution{}, false
}

// framework returns the package around dir if it, or one above it, depends on name.
func (r *resolver) framework(dir, name string) *manifest {
	if owner, _ := r.dependency(dir, name); owner == nil {
		return nil
	}
	return r.enclosing(dir)
}
