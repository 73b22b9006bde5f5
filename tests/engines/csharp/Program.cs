// A user of the binding, which test_csharp.py drives. The first argument names a method of Live, Baked or Shape, and
// the others are its own. It prints what the test is to judge, and fails on what it can judge itself.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using Sward;

static class Program
{
    public static void Expect(bool holds, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        if (!holds)
            throw new InvalidProgramException($"{file}:{line} does not hold");
    }

    public static T Thrown<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidProgramException($"there was no {typeof(T).Name}");
    }

    /// <summary>Waits while the test looks, and does what it likes to the daemon.</summary>
    public static void Report(params object[] words)
    {
        Console.WriteLine(string.Join(" ", words));
        Console.ReadLine();
    }

    public static string Content(Scene scene) => scene.Content(scene.Ids(Kind.Surface).Single());

    public static Brush Eraser(float radiusM)
    {
        Brush brush = Brush.Default;
        brush.Value = 0;
        brush.RadiusM = radiusM;
        return brush;
    }

    static void Main(string[] words) => new[] { typeof(Live), typeof(Baked), typeof(Shape) }
        .Select(type => type.GetMethod(words[0])).Single(method => method != null)
        .Invoke(null, words.Skip(1).ToArray<object>());
}
