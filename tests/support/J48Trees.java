import java.io.FileReader;
import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.Utils;

/** Takes pairs of an ARFF file and J48's options. Prints each tree, and its rows' class shares. */
public class J48Trees {
    public static void main(String[] pairs) throws Exception {
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < pairs.length; at += 2) {
            Instances rows = new Instances(new FileReader(pairs[at]));
            rows.setClassIndex(rows.numAttributes() - 1);
            J48 tree = new J48();
            tree.setOptions(Utils.splitOptions(pairs[at + 1]));
            tree.buildClassifier(rows);
            out.append(tree).append("\f[");
            for (int row = 0; row < rows.numInstances(); row++) {
                out.append(row == 0 ? "" : ",");
                out.append(Arrays.toString(tree.distributionForInstance(rows.instance(row))));
            }
            out.append("]\f");
        }
        System.out.print(out);
    }
}
