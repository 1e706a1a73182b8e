package php

import "strings"

// prelude says how the project's classes pass through Eloquent, service containers and
// PHPUnit, and holds the method names that PHP's own classes and the usual libraries use.
func prelude() string {
	const (
		finders = "create find findOrFail findOrNew first firstOrCreate firstOrFail firstOrNew firstWhere make sole updateOrCreate"
		filters = `latest limit newQuery oldest onlyTrashed orderBy orderByDesc orWhere query scopes select skip take where
			whereHas whereIn whereNotIn whereNotNull whereNull with withCount withTrashed`
		// Collection<Item> and Collection<int, Item> are both written.
		generic = "/**\n@template K\n@template V\n*/\n"
		named   = "T\n@template T\n@param T $class"
	)
	source := "<?php\n" +
		"class Model {" + methods("static", finders+" fill fresh refresh replicate") + methods("Builder<static>", filters) +
		methods("Collection<static>", "all get") + methods("Builder<T>\n@template T\n@param T $class", relations) + "}\n" +
		"/** @mixin Model */\nclass User {}\n" +
		generic + "class Builder {" + methods("K", finders) + methods("static", filters) + methods("Collection<K>", "get cursor paginate") + "}\n" +
		generic + "class Collection {" + methods("V|K", "find first firstWhere get last pop shift") +
		methods("static", "all filter reject reverse slice sortBy sortByDesc take unique values where") + "}\n" +
		"class TestCase {" + methods(named, "createMock createStub mock") + "}\n" +
		"class Container {" + methods(named, "get make") + "}\n" +
		"/** @mixin Container */\nclass ContainerInterface {}\n/** @mixin Container */\nclass Application {}\n" +
		methods(named, "app resolve") +
		"class __Common {" + methods("mixed", common) + "}\n"
	for name := range strings.FieldsSeq(relations) {
		source += "/**\n@template T\n@mixin Builder<T>\n*/\nclass " + strings.ToUpper(name[:1]) + name[1:] + " {}\n"
	}
	return source
}

// methods declares functions that have one result. Further tags may follow it.
func methods(result, names string) (source string) {
	for name := range strings.FieldsSeq(names) {
		source += "\n/** @return " + result + "\n*/\nfunction " + name + "($class) {}\n"
	}
	return source
}

// relations are the methods of an Eloquent model that give a query for another. Each has a class of its name.
const relations = "belongsTo belongsToMany hasMany hasManyThrough hasOne morphMany morphOne morphToMany"

const common = `__construct __invoke __toString add close count current delete exec execute expects fetch format getCode getFile
getFilename getIterator getLine getMessage getName getPath getPathname getPrevious getRealPath getSize getTimestamp getType
getValue has isDir isEmpty isFile key map method modify next open prepare push read remove rewind save send set setValue then
toArray update valid will willReturn write`
