package ruby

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
