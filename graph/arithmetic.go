package graph

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/expr-lang/expr/vm/runtime"
)

// arithmetic keeps integers exact, or says that it cannot.
func arithmetic(operator string, left, right any) (any, error) {
	if (operator == "/" || operator == "%") && (right == 0 || right == 0.0) {
		return nil, errors.New("division by zero")
	}
	a, leftWhole := left.(int)
	b, rightWhole := right.(int)
	if z := whole(operator, a, b); leftWhole && rightWhole && z != nil {
		if !z.IsInt64() {
			return nil, fmt.Errorf("%d %s %d is past the largest integer, %d", a, operator, b, math.MaxInt64)
		}
		return int(z.Int64()), nil
	}
	switch operator {
	case "+":
		return runtime.Add(left, right), nil
	case "-":
		return runtime.Subtract(left, right), nil
	case "*":
		return runtime.Multiply(left, right), nil
	case "/":
		return runtime.Divide(left, right), nil
	case "%":
		return runtime.Modulo(left, right), nil
	}
	return runtime.Exponent(left, right), nil
}

// whole returns nil if the result is not an integer.
func whole(operator string, a, b int) *big.Int {
	x, y := big.NewInt(int64(a)), big.NewInt(int64(b))
	switch {
	case operator == "+":
		return x.Add(x, y)
	case operator == "-":
		return x.Sub(x, y)
	case operator == "*":
		return x.Mul(x, y)
	case operator == "/" && b != 0 && a%b == 0:
		return x.Quo(x, y)
	case operator == "%" && b != 0:
		return x.Rem(x, y)
	case (operator == "**" || operator == "^") && b >= 0:
		// Past 64, only whether the power is odd matters: the result is 0 or ±1, or too large.
		return x.Exp(x, big.NewInt(int64(min(b, 64+b%2))), nil)
	}
	return nil
}

// toWhole rounds by a rule. An integer passes untouched, and a number too large to be one is an error.
func toWhole(round func(float64) float64) func(any) (any, error) {
	return func(v any) (any, error) {
		f, isFloat := v.(float64)
		if !isFloat {
			return runtime.ToInt(v), nil
		}
		if f = round(f); math.Abs(f) >= math.MaxInt64 {
			return nil, fmt.Errorf("%v is past the largest integer, %d", f, math.MaxInt64)
		}
		return int(f), nil
	}
}
