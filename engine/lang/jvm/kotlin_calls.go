package jvm

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (k kotlin) call(node syntax.Node) lang.ExprID {
	trailing := node.Child("annotated_lambda").Child("lambda_literal")
	if inner := node.Nth(0); trailing.OK() && !node.Child("value_arguments").OK() && inner.Kind() == "call_expression" {
		node = inner // f(x) { } is one call
		k.walk(node.Child("annotated_lambda").Child("lambda_literal"))
	}
	function, arguments := node.Nth(0), node.Child("value_arguments")
	for function.Kind() == "unary_expression" && !function.Child("!!").OK() {
		function = function.Field("argument")
	}
	if result, ok := k.scopeFunction(function, arguments, trailing); ok {
		return result
	}
	var callee lang.ExprID
	name := function
	switch function.Kind() {
	case "identifier":
		callee = k.name(lang.Calls, identifier(function), function.Line())
	case "navigation_expression":
		callee, name = k.selection(lang.Calls, function), function.Nth(1)
	default:
		callee, name = k.walk(function), syntax.Node{}
	}
	callee = k.Apply(callee, k.typeArguments(node)...)
	var args []lang.ExprID
	for argument := range arguments.Named() {
		expected := lang.Unknown
		if argumentValue(argument).Kind() == "lambda_literal" && !argument.Child("=").OK() {
			expected = k.Param(k.Given(callee, args...), len(args))
		}
		args = append(args, k.expect(argumentValue(argument), expected))
	}
	if trailing.OK() {
		given := k.Given(callee, args...)
		// Java's functions have no last slot, and no lambdas with receivers.
		expected, receiver := k.Param(given, len(args)), lang.Unknown
		if !standardNames()[identifier(name)] {
			expected = k.First("", k.Param(given, lastSlot), expected)
			receiver = k.Param(expected, receiverSlot)
		}
		args = append(args, k.lambda(trailing, expected, receiver))
	}
	return k.Call(k.Given(callee, args...))
}

func argumentValue(argument syntax.Node) syntax.Node {
	return cmp.Or(argument.Nth(1), argument.Nth(0))
}

// scopeFunction walks a call of let, apply and their like, which hand their receiver to a lambda.
func (k kotlin) scopeFunction(function, arguments, lambda syntax.Node) (result lang.ExprID, ok bool) {
	subject, name := function.Nth(0), function.Nth(1).Text()
	switch {
	case !lambda.OK():
		return lang.Unknown, false
	case function.Text() == "lazy":
		k.walk(arguments)
		return k.Field("value", k.Call(k.walk(lambda)), k.Outside()), true
	case function.Text() == "with":
		subject, name = arguments.Nth(0), "run"
	case function.Kind() != "navigation_expression" || arguments.OK():
		return lang.Unknown, false
	}
	var x lang.ExprID
	switch name {
	case "let", "use", "also", "takeIf", "takeUnless":
		x = k.walk(subject)
		result = k.lambda(lambda, k.Func("", lang.Unknown, x), lang.Unknown)
	case "run", "apply":
		x = k.walk(subject)
		self := k.Self
		k.Self = lang.Unknown // "this" is the subject, even if nothing is known of it
		result = k.lambda(lambda, lang.Unknown, x)
		k.Self = self
	default:
		return lang.Unknown, false
	}
	if name == "let" || name == "use" || name == "run" {
		return k.Call(result), true
	}
	return x, true
}

// expect walks a value whose type is known, which tells a lambda the types of its parameters.
func (k kotlin) expect(node syntax.Node, t lang.ExprID) lang.ExprID {
	if node.Kind() == "lambda_literal" {
		return k.lambda(node, t, k.Param(t, receiverSlot))
	}
	return k.walk(node)
}

// lambda walks a lambda of type t, and returns a function that gives its last expression.
func (k kotlin) lambda(node syntax.Node, t, receiver lang.ExprID) lang.ExprID {
	_, leave := k.Enter(node)
	defer leave()
	if outer := k.Self; receiver != lang.Unknown {
		k.Receive(receiver)
		k.Self = k.First("this", receiver, outer)
	}
	parameters, i := node.Child("lambda_parameters"), 0
	for parameter := range parameters.Named() {
		k.bind(parameter, k.Param(t, i))
		i++
	}
	if outer, _ := k.Local("it"); !parameters.OK() { // a lambda that takes nothing leaves "it" alone
		k.Bind("it", k.Param(t, 0))
		if t == lang.Unknown && receiver != lang.Unknown {
			k.Assign("it", outer)
		}
	}
	result := lang.Unknown
	for child := range node.Named() {
		if child != parameters {
			result = k.walk(child)
		}
	}
	return k.Func("", result)
}
