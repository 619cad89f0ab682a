#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Tickwire
{
    /// <summary>Lets the library call a predictor. No exception may pass through it, so the client keeps them.</summary>
    internal sealed unsafe class PredictorCall : IDisposable
    {
        private const int MostComponents = 4;
        private static readonly Native.Predictor Callback = Run;

        private readonly Client client;
        private readonly Body body;
        private readonly byte** components;
        private readonly Native.Layout** layouts;
        private int count;
        // Weak, so that a client which the program has forgotten can still be collected.
        private GCHandle self;

        public PredictorCall(Client client, Body body)
        {
            (this.client, this.body) = (client, body);
            components = (byte**)client.Memory.Start().Take(MostComponents * sizeof(IntPtr));
            layouts = (Native.Layout**)client.Memory.Take(MostComponents * sizeof(IntPtr));
        }

        public delegate void Body(Native.StepInfo* step);

        public bool IsRunning { get; private set; }

        public PredictorCall With<T>() where T : unmanaged, IComponent, IFlat
        {
            components[count] = client.Memory.Text(default(T).ComponentName);
            layouts[count] = (Native.Layout*)client.Memory.Take(sizeof(Native.Layout));
            *layouts[count++] = Layout.Of<T>(client.Memory);
            return this;
        }

        public void Start<TInput>(TimeSpan? smoothing) where TInput : unmanaged, IInput, IFlat
        {
            if (smoothing < TimeSpan.Zero || smoothing > TimeSpan.FromSeconds(10))
            {
                throw new ArgumentOutOfRangeException(nameof(smoothing), "it must be from 0 to 10 seconds");
            }
            Native.Layout input = Layout.Of<TInput>(client.Memory);
            Native.Check(Native.tw_predict(client.Handle, null));
            client.PredictorCall?.Dispose();
            client.PredictorCall = this;
            self = GCHandle.Alloc(this, GCHandleType.Weak);
            var prediction = new Native.Prediction
            {
                Size = sizeof(Native.Prediction),
                Input = client.Memory.Text(default(TInput).CommandName),
                InputLayout = &input,
                Components = components,
                Layouts = layouts,
                Count = count,
                Predictor = Marshal.GetFunctionPointerForDelegate(Callback),
                User = GCHandle.ToIntPtr(self),
                SmoothingSeconds = smoothing == TimeSpan.Zero ? -1 : smoothing?.TotalSeconds ?? 0,
            };
            Native.Check(Native.tw_predict(client.Handle, &prediction));
            client.EndChange();
        }

        public void Dispose()
        {
            if (self.IsAllocated) self.Free();
        }

        [MonoPInvokeCallback(typeof(Native.Predictor))]
        private static void Run(Native.StepInfo* step, IntPtr user)
        {
            if (!(GCHandle.FromIntPtr(user).Target is PredictorCall call)) return;
            call.IsRunning = true;
            try
            {
                call.body(step);
            }
            catch (Exception exception)
            {
                call.client.KeepFirst(exception);
            }
            call.IsRunning = false;
        }

        /// <summary>Compilers that work ahead of time know this attribute by its name.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;
            public Type Type { get; }
        }
    }
}
