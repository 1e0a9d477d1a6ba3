package dev.xshred.engine.xslt;

import java.util.List;
import net.sf.saxon.expr.ErrorExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.ForExpression;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.StaticProperty;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.expr.instruct.Choose;
import net.sf.saxon.expr.instruct.ForEach;
import net.sf.saxon.expr.instruct.IterateInstr;
import net.sf.saxon.expr.parser.CodeInjector;
import net.sf.saxon.expr.parser.ExpressionTool;
import net.sf.saxon.expr.parser.RebindingMap;
import net.sf.saxon.trace.ExpressionPresenter;
import net.sf.saxon.trace.TraceableComponent;
import net.sf.saxon.type.BuiltInAtomicType;
import net.sf.saxon.type.ItemType;
import net.sf.saxon.value.BooleanValue;

/**
 * Charges the {@link Budget} for each call of a template or function and each turn of a loop. Saxon turns a tail call
 * into a loop, so endless recursion need not overflow the stack; its own tracing would count too, but would end tail
 * calls, on which stylesheets that walk long texts rely.
 */
final class Metering implements CodeInjector {
    @Override
    public void process(TraceableComponent component) {
        Expression body = component.getBody();
        if (body != null) {
            meterWithin(body);
            component.setBody(metered(body));
        }
    }

    private static void meterWithin(Expression expression) {
        for (Operand operand : expression.operands()) {
            meterWithin(operand.getChildExpression());
            if (repeats(expression, operand)) {
                operand.setChildExpression(metered(operand.getChildExpression()));
            }
        }
    }

    private static boolean repeats(Expression parent, Operand operand) {
        boolean loop = parent instanceof ForEach || parent instanceof ForExpression || parent instanceof IterateInstr;
        return loop && operand.isEvaluatedRepeatedly();
    }

    /** Wraps the body in a conditional whose test charges the step, which keeps the body in tail position. */
    private static Expression metered(Expression body) {
        Expression step = new Step();
        Expression otherwise = Literal.makeLiteral(BooleanValue.TRUE);
        // Without an else branch, Saxon would infer that the result may be empty, which a declared type may forbid.
        Expression never = new ErrorExpression();
        for (Expression part : List.of(step, otherwise, never)) {
            ExpressionTool.copyLocationInfo(body, part);
        }
        Expression choice = new Choose(new Expression[] {step, otherwise}, new Expression[] {body, never});
        ExpressionTool.copyLocationInfo(body, choice);
        return choice;
    }

    /** Always true. */
    private static final class Step extends Expression {
        @Override
        public boolean effectiveBooleanValue(XPathContext context) {
            Budget.charge();
            return true;
        }

        @Override
        public BooleanValue evaluateItem(XPathContext context) {
            return BooleanValue.get(effectiveBooleanValue(context));
        }

        @Override
        public int getImplementationMethod() {
            return EVALUATE_METHOD;
        }

        @Override
        public ItemType getItemType() {
            return BuiltInAtomicType.BOOLEAN;
        }

        @Override
        protected int computeCardinality() {
            return StaticProperty.EXACTLY_ONE;
        }

        /** Keeps the optimiser from moving it out of its loop. */
        @Override
        protected int computeSpecialProperties() {
            return StaticProperty.HAS_SIDE_EFFECTS;
        }

        @Override
        public Expression copy(RebindingMap rebindings) {
            Expression copy = new Step();
            ExpressionTool.copyLocationInfo(this, copy);
            return copy;
        }

        @Override
        public void export(ExpressionPresenter out) {
            out.startElement("step");
            out.endElement();
        }
    }
}
