// All that C calls. IL2CPP compiles ahead of time, so each is a static method with MonoPInvokeCallback on it, and finds
// its object through a GCHandle. No exception may unwind through C.
using System;
using System.IO;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.CallingConvention;

namespace Sward
{
    /// <summary>IL2CPP and Mono's compiler know this by its name, whatever its namespace.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { Type = type; }

        public Type Type { get; }
    }

    static class Callbacks
    {
        [UnmanagedFunctionPointer(Cdecl)]
        delegate void EventFunction(IntPtr user, IntPtr scene, ref NativeEvent told);

        [UnmanagedFunctionPointer(Cdecl)]
        delegate IntPtr RunFunction(IntPtr user, ref Run run);

        [UnmanagedFunctionPointer(Cdecl)]
        delegate Status OpenFunction(IntPtr user, IntPtr name, out IntPtr file, out ulong size, IntPtr error);

        [UnmanagedFunctionPointer(Cdecl)]
        delegate Status ReadFunction(IntPtr user, IntPtr file, ulong offset, IntPtr bytes, UIntPtr size, IntPtr error);

        [UnmanagedFunctionPointer(Cdecl)]
        delegate void CloseFunction(IntPtr user, IntPtr file);

        // These fields keep the delegates from the collector.
        static readonly EventFunction onEvent = OnEvent;
        static readonly RunFunction onRun = OnRun;
        static readonly OpenFunction onOpen = OnOpen;
        static readonly ReadFunction onRead = OnRead;
        static readonly CloseFunction onClose = OnClose;

        public static IntPtr Event => Marshal.GetFunctionPointerForDelegate(onEvent);
        public static IntPtr Room => Marshal.GetFunctionPointerForDelegate(onRun);

        public static NativeFiles Files(IntPtr user) => new NativeFiles {
            User = user,
            Open = Marshal.GetFunctionPointerForDelegate(onOpen),
            Read = Marshal.GetFunctionPointerForDelegate(onRead),
            Close = Marshal.GetFunctionPointerForDelegate(onClose)
        };

        static T Target<T>(IntPtr handle) => (T)GCHandle.FromIntPtr(handle).Target;

        [MonoPInvokeCallback(typeof(EventFunction))]
        static void OnEvent(IntPtr user, IntPtr scene, ref NativeEvent told) =>
            Target<SceneOwner>(user).Tell(scene, ref told);

        [MonoPInvokeCallback(typeof(RunFunction))]
        static IntPtr OnRun(IntPtr user, ref Run run) => Target<Runtime>(user).AskForRoom(ref run);

        [MonoPInvokeCallback(typeof(OpenFunction))]
        static Status OnOpen(IntPtr user, IntPtr name, out IntPtr file, out ulong size, IntPtr error)
        {
            file = IntPtr.Zero;
            size = 0;
            try
            {
                var opened = Target<Runtime>(user).OpenFile(Marshalling.TextAt(name));
                size = opened.Size;
                file = GCHandle.ToIntPtr(GCHandle.Alloc(opened));
                return Status.Ok;
            }
            catch (Exception cause)
            {
                return Fail(Marshalling.TextAt(name), cause, error);
            }
        }

        [MonoPInvokeCallback(typeof(ReadFunction))]
        static Status OnRead(IntPtr user, IntPtr file, ulong offset, IntPtr bytes, UIntPtr size, IntPtr error)
        {
            try
            {
                Target<BakeFile>(file).Read((long)offset, bytes, (int)size);
                return Status.Ok;
            }
            catch (Exception cause)
            {
                return Fail(Target<BakeFile>(file).Name, cause, error);
            }
        }

        [MonoPInvokeCallback(typeof(CloseFunction))]
        static void OnClose(IntPtr user, IntPtr file)
        {
            try
            {
                Target<BakeFile>(file).Dispose();
            }
            catch (Exception cause)
            {
                Target<SceneOwner>(user).ThrowLater(cause);
            }
            GCHandle.FromIntPtr(file).Free();
        }

        static Status Fail(string name, Exception cause, IntPtr error)
        {
            var status = cause is FileNotFoundException || cause is DirectoryNotFoundException ? Status.NotFound
                                                                                                : Status.Io;
            byte[] bytes = new SwardException(status, $"cannot read {name}: {cause.Message}").ToNative();
            Marshal.Copy(bytes, 0, error, bytes.Length);
            return status;
        }
    }
}
