import type { SyntaxNode, Word } from "unbash";
import { outputShape } from "./output-shape.js";
import type { Variables } from "./variables.js";
import { READ_ONLY, type ShellVerdict, unknown, worst } from "./verdict.js";
import { toArg } from "./words.js";

const NOT_A_NUMBER = "is evaluated as arithmetic, where text can run a command";

/** Judges the places where bash treats a value as code or assigns on the side. Children are judged by the caller. */
export function judgeExpansion(node: SyntaxNode, part: string, variables: Variables): ShellVerdict {
  const arithmetic = (text: string): ShellVerdict => {
    const name = /^\$?\{?([A-Za-z_]\w*|[?#])\}?$/.exec(text)?.[1];
    const safe = name ? variables.shapeOf(name) === "number" : /^(-?\d[\w#]*|\$\{#\w+(\[[@*]\])?\})$/.test(text);
    return safe ? READ_ONLY : unknown(part, NOT_A_NUMBER);
  };
  const arithmeticWord = (word: Word | undefined): ShellVerdict =>
    !word || toArg(word, variables).shape === "number" ? READ_ONLY : arithmetic(word.text.trim());

  switch (node.type) {
    case "ArithmeticWord":
      return arithmetic(node.value);
    case "ArithmeticCommandExpansion":
      return outputShape(node.script) === "number" ? READ_ONLY : unknown(part, NOT_A_NUMBER);
    case "ArithmeticBinary": {
      const assigns = /^([-+*/%&|^]|<<|>>)?=$/.test(node.operator);
      if (!assigns) return READ_ONLY;
      return variables.assign(node.left.type === "ArithmeticWord" ? node.left.value : undefined, "number", part);
    }
    case "ArithmeticUnary":
      if (node.operator !== "++" && node.operator !== "--") return READ_ONLY;
      return variables.assign(node.operand.type === "ArithmeticWord" ? node.operand.value : undefined, "number", part);
    case "ArithmeticExpansion":
    case "ArithmeticCommand":
      return node.expression ? READ_ONLY : unknown(part, NOT_A_NUMBER);
    case "TestBinary":
      if (!/^-(eq|ne|lt|le|gt|ge)$/.test(node.operator)) return READ_ONLY;
      return worst([arithmeticWord(node.left), arithmeticWord(node.right)]);
    case "TestUnary":
      return /^-[vR]$/.test(node.operator) && !/^\w+$/.test(node.operand.text)
        ? unknown(part, NOT_A_NUMBER)
        : READ_ONLY;
    case "ArrayValue":
      return node.elements.some(({ text }) => text.startsWith("[")) ? unknown(part, NOT_A_NUMBER) : READ_ONLY;
    case "Assignment":
      return arithmeticWord(node.index);
    case "ExtendedGlob":
      return unknown(part, "is a pattern that some shells run as code");
    case "ParameterExpansion": {
      const { prefix, parameter, index, operation } = node;
      if (prefix === "!" || operation?.type === "Transform" || operation?.type === "Unknown") {
        return unknown(part, "is an expansion that can run a command");
      }
      const assigns = operation?.type === "Default" && operation.operator.endsWith("=");
      return worst([
        index?.text === "@" || index?.text === "*" ? READ_ONLY : arithmeticWord(index),
        ...(operation?.type === "Slice" ? [operation.offset, operation.length].map(arithmeticWord) : []),
        assigns ? variables.assign(parameter, "any", part) : READ_ONLY,
      ]);
    }
    default:
      return READ_ONLY;
  }
}
