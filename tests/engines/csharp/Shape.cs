using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Sward;
using static Program;

/// <summary>What the binding takes C to be, for the test to hold against the headers.</summary>
static class Shape
{
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

    static readonly Assembly Binding = typeof(Replica).Assembly;

    public static void Types()
    {
        foreach (Type type in Binding.GetTypes().Where(type => type.IsValueType && !type.IsNested))
        {
            if (type.IsEnum)
                foreach (object value in Enum.GetValues(type))
                    Console.WriteLine($"enum {type.Name} {value} {(int)value}");
            else if (type.Name != "Pin" && type != typeof(SceneEvent))
                PrintStruct(type);
        }
    }

    static void PrintStruct(Type type)
    {
        // Only what is blittable can be pinned.
        GCHandle.Alloc(Array.CreateInstance(type, 1), GCHandleType.Pinned).Free();
        Console.WriteLine($"struct {type.Name} - {Marshal.SizeOf(type)}");
        foreach (FieldInfo field in type.GetFields(Any | BindingFlags.Instance))
            Console.WriteLine($"field {type.Name} {field.Name} {Marshal.OffsetOf(type, field.Name)} " +
                              $"{Marshal.SizeOf(field.FieldType.IsEnum ? typeof(int) : field.FieldType)}");
    }

    public static void Functions()
    {
        foreach (MethodInfo method in Binding.GetType("Sward.Native").GetMethods(Any | BindingFlags.Static))
            Console.WriteLine(string.Join(" ", method.Name, method.ReturnType.Name, string.Join(" ", method
                .GetParameters().Select(each => each.ParameterType)
                .Select(type => type.HasElementType ? "IntPtr" : type.Name))));
    }

    public static void Callbacks()
    {
        var kept = Binding.GetType("Sward.Callbacks").GetFields(Any | BindingFlags.Static)
            .Where(field => field.IsInitOnly).Select(field => (Delegate)field.GetValue(null)).ToList();
        foreach (Delegate each in kept)
        {
            CustomAttributeData mark = each.Method.CustomAttributes.Single();
            Expect(each.Method.IsStatic && mark.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            Expect(mark.ConstructorArguments[0].Value.Equals(each.GetType()));
        }
        Console.WriteLine(kept.Count);
    }
}
