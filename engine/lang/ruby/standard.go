package ruby

import (
	"path"
	"strings"
	"sync"
)

func set(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		all := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			all[word] = true
		}
		return all
	})
}

// isStandard reports whether a feature comes with Ruby, in the standard library or as a default or bundled gem.
func isStandard(feature string) bool {
	for ; feature != "." && feature != "/"; feature = path.Dir(feature) {
		if standardFeatures()[feature] {
			return true
		}
	}
	return false
}

var standardFeatures = set(`English abbrev base64 benchmark bigdecimal bundler cgi continuation coverage csv date delegate did_you_mean
	digest drb erb etc expect fcntl fiber fiddle fileutils find forwardable getoptlong io/console io/nonblock io/wait ipaddr irb json logger
	matrix mkmf monitor mutex_m net/ftp net/http net/https net/imap net/pop net/protocol net/smtp nkf objspace observer open-uri open3 openssl
	optparse ostruct pathname pp prettyprint prime prism pstore psych pty random/formatter rbconfig rdoc readline reline resolv resolv-replace
	rinda ripper rubygems securerandom set shellwords singleton socket stringio strscan syslog tempfile thread time timeout tmpdir tsort
	un uri weakref win32ole yaml zlib`)

// coreConstants are there before any file is loaded, so a file can only reopen them.
var coreConstants = set(`ArgumentError Array BasicObject Binding Class Comparable Complex Data Dir Encoding Enumerable Enumerator
	Exception FalseClass Fiber File Float GC Gem Hash IO Integer Kernel LoadError Marshal MatchData Math Method Module Mutex NameError NilClass
	NoMethodError Numeric Object ObjectSpace Proc Process Queue Random Range Rational Regexp RuntimeError Set Signal StandardError String
	Struct Symbol Thread Time TrueClass UnboundMethod Warning`)

// railsGems gives the gem of each of Rails's namespaces, which a Gemfile does not list.
var railsGems = map[string]string{
	"abstractcontroller": "actionpack", "actioncontroller": "actionpack", "actiondispatch": "actionpack", "actioncable": "actioncable",
	"actionmailer": "actionmailer", "actionview": "actionview", "activejob": "activejob", "activemodel": "activemodel",
	"activerecord": "activerecord", "activestorage": "activestorage", "activesupport": "activesupport", "arel": "activerecord",
}

// prelude names the methods of Ruby's own classes, and of Active Record, that are too common to guess by.
const prelude = `
class Common
  attr_reader :to_s, :to_a, :to_h, :to_i, :to_f, :to_sym, :to_str, :to_proc, :to_json, :as_json, :inspect, :hash, :eql?, :equal?, :nil?, :is_a?,
    :respond_to?, :send, :public_send, :method, :name, :call, :then, :each, :each_pair, :each_key, :each_value, :each_line, :map, :select, :reject,
    :find, :filter, :reduce, :inject, :sort, :sum, :min, :max, :first, :last, :count, :size, :length, :empty?, :any?, :all?, :include?, :key?,
    :keys, :values, :fetch, :dig, :merge, :merge!, :delete, :clear, :push, :pop, :shift, :unshift, :concat, :append, :prepend, :insert, :add,
    :join, :split, :slice, :index, :replace, :reverse, :compact, :flatten, :uniq, :except, :match, :match?, :scan, :sub, :gsub, :strip,
    :bytesize, :start_with?, :end_with?, :downcase, :upcase, :encode, :decode, :read, :write, :puts, :print, :open, :close, :flush, :rewind, :parse,
    :load, :dump, :start, :stop, :run, :wait, :get, :set, :post, :put, :path, :host, :message, :value, :status, :body, :headers, :id, :type,
    :debug, :info, :warn, :error, :present?, :blank?, :presence, :where, :order, :all, :exists?, :valid?, :errors, :reload, :build,
    :create, :create!, :save, :save!, :update, :update!, :destroy, :destroy!, :to, :with, :returns, :once
end
`
