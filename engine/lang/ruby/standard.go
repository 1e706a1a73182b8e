package ruby

import (
	"sync"

	"corbel/engine/lang"
	"corbel/engine/slash"
)

// isStandard reports whether a feature comes with Ruby, in the standard library or as a default or bundled gem.
func isStandard(feature string) bool {
	for prefix := range slash.UpFrom(feature) {
		if standardFeatures()[prefix] {
			return true
		}
	}
	return false
}

var standardFeatures = sync.OnceValue(func() map[string]bool {
	return lang.Words(`English abbrev base64 benchmark bigdecimal bundler cgi continuation coverage csv date delegate did_you_mean
		digest drb erb etc expect fcntl fiber fiddle fileutils find forwardable getoptlong io/console io/nonblock io/wait ipaddr irb json logger
		matrix mkmf monitor mutex_m net/ftp net/http net/https net/imap net/pop net/protocol net/smtp nkf objspace observer open-uri open3 openssl
		optparse ostruct pathname pp prettyprint prime prism pstore psych pty random/formatter rbconfig rdoc readline reline resolv resolv-replace
		rinda ripper rubygems securerandom set shellwords singleton socket stringio strscan syslog tempfile thread time timeout tmpdir tsort
		un uri weakref win32ole yaml zlib`)
})

// coreConstants are there before any file is loaded, so a file can only reopen them.
var coreConstants = sync.OnceValue(func() map[string]bool {
	return lang.Words(`ArgumentError Array BasicObject Binding Class Comparable Complex Data Dir Encoding Enumerable Enumerator
		Exception FalseClass Fiber File Float GC Gem Hash IO Integer Kernel LoadError Marshal MatchData Math Method Module Mutex NameError NilClass
		NoMethodError Numeric Object ObjectSpace Proc Process Queue Random Range Rational Regexp RuntimeError Set Signal StandardError String
		Struct Symbol Thread Time TrueClass UnboundMethod Warning`)
})

// railsGems gives the gem of each of Rails's namespaces, which a Gemfile does not list.
var railsGems = map[string]string{
	"abstractcontroller": "actionpack", "actioncontroller": "actionpack", "actiondispatch": "actionpack", "actioncable": "actioncable",
	"actionmailer": "actionmailer", "actionview": "actionview", "activejob": "activejob", "activemodel": "activemodel",
	"activerecord": "activerecord", "activestorage": "activestorage", "activesupport": "activesupport", "arel": "activerecord",
}
